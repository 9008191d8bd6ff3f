"""Estimators for rows whose threshold keeps to a rate of false alarms, with or without a flash budget."""

from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._budget import _Budgeted
from ._docstrings import documented
from ._estimator import Classifier, Detector, Examples
from ._rates import Alarming, Recalling
from ._settings import RandomState


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class AlarmClassifier(Recalling, Classifier, _Budgeted):
    """Finds as many other rows as it can, while calling about `false_alarms` of new normal rows something else."""

    flash: int | str | None = field(default=None, kw_only=False)
    normal: Any = None
    false_alarms: float | str = 0.01
    random_state: RandomState = 0


@documented(
    kind='str: Always "isolation".',
    fixed="dict or None: IsolationForest's parameters. With `flash`, only `n_estimators` and `leaf_bits` apply.",
    metric="None: Only None, since there are no classes.",
    confidence="bool: Only False, since there are no classes.",
)
@dataclass(kw_only=True, repr=False, eq=False)
class AnomalyDetector(Alarming, Detector, _Budgeted):
    """Learns from normal rows alone, and calls about `false_alarms` of new ones outliers."""

    flash: int | str | None = field(default=None, kw_only=False)
    false_alarms: float | str = 0.01
    kind: str | None = "isolation"
    random_state: RandomState = 0

    def _check_kind(self) -> None:
        if self.kind != "isolation":
            raise _core.Error(f"kind is {self.kind!r}, but an AnomalyDetector is always an isolation forest")

    def _validation(self, like: Examples, X: Any, y: Any, sample_weight: Any) -> _core.Rows | None:
        """X_val is normal too, so it needs no labels."""
        return super()._validation(like, X, None if X is None else (), sample_weight)
