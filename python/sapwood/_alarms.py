"""Estimators for rows whose threshold keeps to a rate of false alarms, with or without a flash budget."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import OutlierMixin

from . import _core
from ._budget import _Budgeted
from ._core import Answer
from ._estimator import Classifier, Examples
from ._rates import alarm_settings, held_out_alarms
from ._settings import RandomState, SettingValue
from ._tree import Array


@dataclass(kw_only=True, repr=False, eq=False)
class _Alarming(_Budgeted):
    flash: int | str | None = field(default=None, kw_only=False)  # type: ignore[assignment]
    false_alarms: float | str = 0.01
    random_state: RandomState = 0

    @property
    def false_alarms_(self) -> float:
        """The part of the held-out normal rows that raises an alarm."""
        return held_out_alarms(self._fitted())[0]

    def _budget(self) -> _core.Budget | None:
        if self.flash is not None:
            return super()._budget()
        details = (self.cpu, self.input, self.layout, self.max_instructions, self.metric, self.confidence)
        if details != ("cortex-m4", "float", "auto", None, None, False):
            raise _core.Error("cpu, input, layout, max_instructions, metric and confidence go with flash")
        return None

    def _own_settings(self, examples: Examples) -> dict[str, SettingValue]:
        return alarm_settings(self.false_alarms, getattr(self, "normal", None), examples.description, examples.classes)


@dataclass(kw_only=True, repr=False, eq=False)
class AlarmClassifier(Classifier, _Alarming):
    """Finds as many other rows as it can, while calling about `false_alarms` of new normal rows something else.

    Parameters
    ----------
    flash : int, str or None
        Bytes, or a size like "2K". None is no budget.
    normal : label
        The class that is no alarm.
    false_alarms : float or str
        Like 0.01 or "1%".
    kind : str or None
        As the command's `--model`. None is a forest, or with `flash` the best kind found.
    fixed : dict or None
        The trees' parameters, by scikit-learn's names.
    cpu, input, layout, max_instructions, metric, confidence : as in BudgetClassifier
        These go with `flash`.
    categorical_features, random_state, n_jobs, memory, verbose : as in BudgetClassifier
        `random_state` also deals the folds.
    """

    flash: int | str | None = field(default=None, kw_only=False)
    normal: Any = None
    random_state: RandomState = 0

    @property
    def recall_(self) -> float | None:
        """The part of the other held-out rows that raises an alarm. None if X_val had none."""
        return held_out_alarms(self._fitted())[1]


@dataclass(kw_only=True, repr=False, eq=False)
class AnomalyDetector(OutlierMixin, _Alarming):
    """Learns from normal rows alone, and calls about `false_alarms` of new ones outliers.

    Parameters
    ----------
    flash : int, str or None
        Bytes, or a size like "2K". None is no budget, and gives an isolation forest.
    false_alarms : float or str
        Like 0.01 or "1%".
    kind : str
        Always "isolation".
    fixed : dict or None
        IsolationForest's parameters. With `flash`, only `n_estimators` and `leaf_bits` apply.
    cpu, input, layout, max_instructions, metric, confidence : as in BudgetClassifier
        These go with `flash`, but for `metric` and `confidence`, which need classes.
    categorical_features, random_state, n_jobs, memory, verbose : as in BudgetClassifier
        `random_state` also deals the folds.
    """

    kind: str | None = "isolation"

    def predict(self, X: Any) -> Array:
        """-1 for an outlier, otherwise 1."""
        return self._answer(X, Answer.labels)

    def score_samples(self, X: Any) -> Array:
        """Minus the anomaly score: lower is stranger."""
        return -self._answer(X, Answer.scores).astype(np.float64)

    def decision_function(self, X: Any) -> Array:
        """Below 0 for an outlier."""
        return self._fitted()._decisions(self._rows(X), self.n_jobs)

    def _validation(self, like: Examples, X: Any, y: Any, sample_weight: Any) -> _core.Rows | None:
        """X_val is normal too, so it needs no labels."""
        return super()._validation(like, X, None if X is None else (), sample_weight)
