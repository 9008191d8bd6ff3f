"""Random forests and extra trees, and what they share with the forests that take no target."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score

from . import _core
from ._decision_trees import (
    Constrained,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreeClassifier,
    ExtraTreeRegressor,
    Mean,
    Member,
    Voter,
)
from ._docstrings import documented
from ._ensemble import Ensemble, Run
from ._estimator import Examples
from ._fitted_tree import paths_to
from ._notices import warn
from ._threads import threads_for
from ._tree import Array, Tree


@dataclass(kw_only=True, eq=False)
class _Urn:
    """All that a forest's draws depend on, beside its parameters."""

    n_rows: int
    weights: Array | None
    #: Only with class weights.
    labels: Array | None
    #: Of the targets, to tell whether a warm start has the same rows.
    checksum: int


def _checksum(examples: Examples) -> int:
    return 0 if examples.targets is None else zlib.crc32(np.ascontiguousarray(examples.targets).data)


@dataclass(kw_only=True, repr=False, eq=False)
class Forest(Ensemble):
    """Trees that do not depend on each other, so that they can be trained in parts."""

    n_estimators: int = field(default=100, kw_only=False)
    warm_start: bool = False
    first_tree: int = 0

    @property
    def estimators_samples_(self) -> list[Array]:
        return [np.repeat(np.arange(len(counts), dtype=np.int32), counts) for counts in self._counts_drawn()]

    def decision_path(self, X: Any) -> tuple[csr_matrix, Array]:
        """The trees' decision paths side by side, and the column at which each tree starts and the last one ends."""
        return self._ask(X, self._paths), np.cumsum([0, *(tree.node_count for tree in self.model_.trees)])

    def _paths(self, rows: Array) -> csr_matrix:
        leaves = self.model_._answer(rows, _core.Answer.leaves, self.n_jobs)
        return hstack([paths_to(tree, leaves[:, at]) for at, tree in enumerate(self.model_.trees)], format="csr")

    def _kept_rows(self, examples: Examples, validation: _core.Rows | None) -> _Urn:
        weights = examples.weights
        labels = None if getattr(self, "class_weight", None) is None else examples.targets
        return _Urn(
            n_rows=len(examples.features),
            weights=None if weights is None else weights.copy(),
            labels=labels,
            checksum=_checksum(examples),
        )

    def _draws(self, run: Run) -> _core.Draws:
        urn: _Urn = run.rows
        no_features = np.broadcast_to(np.float32(0), (urn.n_rows, len(self.model_.features)))
        rows = _core.Rows(self.model_._file.description, no_features, urn.labels, urn.weights)
        return _core.Draws(rows, self._kind, run.settings)

    def _counts_drawn(self) -> Iterator[Array]:
        """For each tree, how often it drew each row."""
        numbers = _core.tree_numbers(self._fitted()._file)
        for run, positions in self._spans():
            yield from map(self._draws(run).counts, numbers[positions.start : positions.stop])


@dataclass(kw_only=True, repr=False, eq=False)
class _Bagged(Constrained, Forest):
    bootstrap: bool = True
    max_samples: float | None = None
    oob_score: bool | Callable[[Array, Array], float] = False

    def _member(self, run: Run, tree: Tree, number: int) -> Member:
        member = super()._member(run, tree, number)
        # As in scikit-learn, a forest's trees answer with positions in its classes_.
        return replace(member, classes=np.arange(len(member.classes)))

    def _train(self, examples: Examples, *_: Any) -> None:
        if not (callable(self.oob_score) or self.oob_score in (True, False)):
            raise _core.Error(f"oob_score is {self.oob_score!r}, but must be True, False or a function")
        if self.oob_score and not self.bootstrap:
            raise _core.Error("an out-of-bag score needs a forest with bootstrap")
        if self.oob_score and self.warm_start and hasattr(self, "model_"):
            self._require_same_rows(examples)
        super()._train(examples)
        for name in ("oob_score_", "oob_decision_function_", "oob_prediction_"):
            self.__dict__.pop(name, None)
        if self.oob_score:
            self._score_out_of_bag(examples)

    def _require_same_rows(self, examples: Examples) -> None:
        given = (len(examples.features), _checksum(examples))
        if any((run.rows.n_rows, run.rows.checksum) != given for run in self._runs):
            raise _core.Error("oob_score after a warm start needs the rows of the earlier fits, in the same order")

    def _score_out_of_bag(self, examples: Examples) -> None:
        draws = [each for run, positions in self._spans() for each in [self._draws(run)] * len(positions)]
        covered, answers, labels = _core.out_of_bag(
            self.model_._file, examples.features, draws, threads_for(self.n_jobs)
        )
        # A row of weight 0 takes no part in training, nor in its score.
        scored = (covered != 0) & (True if examples.weights is None else examples.weights[:, 0] != 0)
        if not scored.any():
            raise _core.Error("every tree drew every row, so there is no out-of-bag score; train more trees")
        if missed := np.count_nonzero(covered == 0):
            warn(
                f"every tree drew {missed} of the {len(covered)} rows, so their out-of-bag predictions are NaN and "
                "oob_score_ leaves them out; train more trees"
            )
        assert examples.targets is not None
        truth = examples.targets[:, 0] if examples.targets.shape[1] == 1 else examples.targets
        if is_classifier(self):
            self.oob_decision_function_ = answers
            metric, truth, predicted = accuracy_score, examples.classes[truth], examples.classes[labels]
        else:
            self.oob_prediction_ = answers.reshape(truth.shape)
            metric, predicted = r2_score, self.oob_prediction_
        self.oob_score_ = (self.oob_score if callable(self.oob_score) else metric)(truth[scored], predicted[scored])


@dataclass(kw_only=True, repr=False, eq=False)
class _BaggedClassifier(Voter, _Bagged):
    _attributes = ("n_outputs_", "oob_score_", "oob_decision_function_")

    max_features: float | str | None = "sqrt"


@dataclass(kw_only=True, repr=False, eq=False)
class _BaggedRegressor(Mean, _Bagged):
    _attributes = ("n_outputs_", "oob_score_", "oob_prediction_")

    max_features: float | str | None = 1.0


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestClassifier(_BaggedClassifier):
    """The mean of classification trees, each grown on a bootstrap sample."""

    _kind = "forest"
    _tree_type = DecisionTreeClassifier


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestRegressor(_BaggedRegressor):
    """The mean of regression trees, each grown on a bootstrap sample."""

    _kind = "forest"
    _tree_type = DecisionTreeRegressor


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesClassifier(_BaggedClassifier):
    """The mean of classification trees whose thresholds are drawn at random."""

    _kind = "extra-trees"
    _tree_type = ExtraTreeClassifier

    bootstrap: bool = False


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesRegressor(_BaggedRegressor):
    """The mean of regression trees whose thresholds are drawn at random."""

    _kind = "extra-trees"
    _tree_type = ExtraTreeRegressor

    bootstrap: bool = False
