"""Estimators that search for the best model whose generated predictor fits a flash budget."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.utils import check_consistent_length, column_or_1d
from typing_extensions import Self

from . import _core
from ._docstrings import documented
from ._estimator import Classifier, Estimator, Examples, Regressor
from ._model import FilePath, Input, Layout, Model
from ._notices import warn
from ._progress import progress
from ._settings import RandomState, SettingValue, settings_of
from ._threads import threads_for

Metric = Literal["accuracy", "balanced_accuracy", "f1", "log_loss", "r2", "mae"]


class Candidate(NamedTuple):
    """A model that the search scored on validation rows.

    Attributes
    ----------
    kind, method : str
        As the command's `--model`; and how it was made, in words.
    trees, splits, flash_bytes : int
        Its size.
    score : float
        By the search's metric. Higher is better, except for log_loss and mae.
    """

    kind: str
    method: str
    trees: int
    splits: int
    flash_bytes: int
    score: float


def make_budget(
    flash: int | str,
    cpu: FilePath,
    input: Input,
    layout: Layout,
    max_instructions: int | None,
    ram: int | str | None = None,
    *,
    confidence: bool,
) -> _core.Budget:
    if (max_instructions or 0) < 0:
        raise _core.Error("max_instructions must be positive")
    budget = _core.budget(
        str(flash), os.fspath(cpu), input, layout, max_instructions or 0, "" if ram is None else str(ram)
    )
    budget.confidence = bool(confidence)
    return budget


class Searched:
    """What a search within a budget found."""

    _fitted: Callable[[], Model]

    @property
    def flash_bytes_(self) -> int:
        """An upper bound, after a search."""
        return self._search()[0]

    @property
    def candidates_(self) -> list[Candidate]:
        return [Candidate(*fields) for fields in self._search()[2]]

    @property
    def validation_score_(self) -> float:
        return self.candidates_[self._search()[1]].score

    def _search(self) -> tuple[int, int, list[Any]]:
        if (record := self._fitted()._file.budget) is None:
            raise AttributeError("the model was trained without flash, so there was no search")
        return record


@dataclass(kw_only=True, repr=False, eq=False)
class _Budgeted(Estimator, Searched):
    flash: int | str = field(default="32K", kw_only=False)
    cpu: FilePath = "cortex-m4"
    input: Input = "float"
    layout: Layout = "auto"
    max_instructions: int | None = None
    confidence: bool = False
    kind: str | None = None
    metric: Metric | None = None
    fixed: Mapping[str, Any] | None = None

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight_val: Any = None,
    ) -> Self:
        """Selects on X_val if given. Otherwise on parts of X, which keep each of the `groups` on one side."""
        budget = self._budget()
        fixed = {"memory": self.memory, **(self.fixed or {})}
        check_consistent_length(X, groups)
        with self._kept_on_failure(), progress(self.verbose, self.kind if budget is None else "search") as report:
            examples = self._examples(X, y, sample_weight)
            file, notes = _core.search(
                examples.rows,
                budget,
                self.kind,
                settings_of(fixed, self.random_state, examples.description, examples.classes)
                | self._own_settings(examples),
                threads_for(self.n_jobs),
                self._validation(examples, X_val, y_val, sample_weight_val),
                [] if groups is None else np.unique(column_or_1d(groups), return_inverse=True)[1].tolist(),
                report,
                self.metric,
            )
        for note in notes:
            warn(note)
        self.model_ = Model(file, examples.classes)
        return self

    def _budget(self) -> _core.Budget | None:
        return make_budget(
            self.flash, self.cpu, self.input, self.layout, self.max_instructions, confidence=self.confidence
        )

    def _own_settings(self, examples: Examples) -> dict[str, SettingValue]:
        """What goes to the library beside the model's parameters."""
        return {}


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class BudgetClassifier(Classifier, _Budgeted):
    """The best classifier found whose predictor takes at most `flash` bytes on `cpu`."""

    random_state: RandomState = 0


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class BudgetRegressor(Regressor, _Budgeted):
    """The best regressor found whose predictor takes at most `flash` bytes on `cpu`."""

    random_state: RandomState = 0
