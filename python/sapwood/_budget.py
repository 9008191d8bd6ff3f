"""Estimators that search for the best model whose generated predictor fits a flash budget."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sklearn.utils import check_consistent_length, column_or_1d
from typing_extensions import Self

from . import _core
from ._docstrings import documented
from ._estimator import Classifier, Estimator, Regressor
from ._evaluation import numbered_groups
from ._files import FilePath
from ._model import Model, model_from
from ._predictor import Input, Layout
from ._progress import progress
from ._recordings import array_of
from ._settings import RandomState, SettingValue, settings_of
from ._threads import threads_for
from ._tree import Array

Metric = Literal["accuracy", "balanced_accuracy", "f1", "log_loss", "r2", "mae"]

#: The parameters that mean nothing without a budget, and their defaults.
_WITH_FLASH: dict[str, Any] = {
    "cpu": "cortex-m4",
    "input": "float",
    "layout": "auto",
    "ram": None,
    "max_instructions": None,
    "confidence": False,
    "metric": None,
}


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


def budget_of(estimator: Any) -> _core.Budget | None:
    """None if its `flash` is. It need not have all the other parameters."""
    given = {name: getattr(estimator, name, default) for name, default in _WITH_FLASH.items()}
    if estimator.flash is None:
        if changed := [name for name, default in _WITH_FLASH.items() if given[name] != default]:
            raise _core.Error(f"{changed[0]} goes with flash")
        return None
    if (instructions := given["max_instructions"] or 0) < 0:
        raise _core.Error("max_instructions must be positive")
    cpu, ram = os.fspath(given["cpu"]), "" if given["ram"] is None else str(given["ram"])
    budget = _core.budget(str(estimator.flash), cpu, given["input"], given["layout"], instructions, ram)
    budget.confidence = bool(given["confidence"])
    return budget


def require_supervised(kind: str | None, instead: str) -> None:
    if kind in ("isolation", "embedding"):
        raise _core.Error(f"the kind {kind} has no target; use {instead}")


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
    flash: int | str | None = field(default="32K", kw_only=False)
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
        self._check_kind()
        budget = budget_of(self)
        fixed = {"memory": self.memory, **(self.fixed or {})}
        check_consistent_length(X, groups)
        with self._kept_on_failure():
            examples = self._examples(X, y, sample_weight)
            settings = settings_of(fixed, self.random_state, examples.description, examples.classes)
            with progress(self.verbose, self.kind if budget is None else "search", len(examples.classes)) as report:
                result = _core.search(
                    examples.rows,
                    budget,
                    self.kind,
                    settings | self._alarm_settings(examples.description, examples.classes),
                    threads_for(self.n_jobs),
                    self._validation(examples, X_val, y_val, sample_weight_val),
                    numbered_groups(None if groups is None else column_or_1d(array_of(groups)))[0],
                    report,
                    self.metric,
                )
            self.model_ = model_from(result, examples.classes)
        return self

    def _check_kind(self) -> None:
        require_supervised(self.kind, "AnomalyDetector or RandomTreesEmbedding")

    def _alarm_settings(self, description: _core.Description, classes: Array) -> dict[str, SettingValue]:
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
