"""The estimators that take no target."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import TransformerMixin
from sklearn.utils.validation import _check_feature_names_in

from . import _core
from ._decision_trees import ExtraTreeRegressor, Member
from ._docstrings import documented
from ._ensemble import Run
from ._estimator import Detector, Examples, Growth
from ._fitted_tree import FittedTree
from ._forests import Forest
from ._notices import warn
from ._tree import Array, Tree


@documented(estimators_="list of ExtraTreeRegressor: The trees. Each predicts its leaf's column among its own.")
@dataclass(kw_only=True, repr=False, eq=False)
class RandomTreesEmbedding(TransformerMixin, Growth, Forest):
    """Codes a row by the leaves that it reaches in random trees."""

    _kind = "embedding"
    _tree_type = ExtraTreeRegressor

    max_depth: int | None = 5
    sparse_output: bool = True

    def transform(self, X: Any) -> csr_matrix | Array:
        """A column for each leaf, with one 1 for each tree."""
        columns = self._ask(X, lambda rows: self.model_._one_hot(rows, self.n_jobs))
        return columns if self.sparse_output else columns.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """`randomtreesembedding_TREE_NODE` for each column."""
        trees = self._fitted().trees
        _check_feature_names_in(self, input_features, generate_names=False)
        leaves = ((at, node) for at, tree in enumerate(trees) for node in np.flatnonzero(tree.children_left < 0))
        return np.array([f"randomtreesembedding_{at}_{node}" for at, node in leaves], dtype=object)

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        del parameters["sparse_output"]
        return parameters

    def _tree_parameters(self, run: Run) -> dict[str, Any]:
        return super()._tree_parameters(run) | {"max_features": 1}

    def _member(self, run: Run, tree: Tree, number: int) -> Member:
        is_leaf = tree.children_left < 0
        columns = np.where(is_leaf, np.cumsum(is_leaf) - 1.0, np.nan)
        return super()._member(run, replace(tree, value=columns[:, np.newaxis]), number)


@documented(
    max_samples='int, float or "auto": The rows that a tree draws, as a count or a fraction. "auto" is 256. It is '
    "never more than there are.",
    max_features='int, float or {"sqrt", "log2"}: The features that a whole tree may test, drawn without replacement.',
    estimators_="list of ExtraTreeRegressor: The trees. Each takes its own `estimators_features_`, and predicts a "
    "row's path length over the expected one.",
)
@dataclass(kw_only=True, repr=False, eq=False)
class IsolationForest(Detector, Forest):
    """Finds outliers as the rows that random cuts set apart soonest."""

    _kind = "isolation"
    _tree_type = ExtraTreeRegressor

    max_samples: float | Literal["auto"] = "auto"
    contamination: float | Literal["auto"] = "auto"
    max_features: float | str = 1.0
    bootstrap: bool = False
    leaf_bits: int | None = None

    @property
    def max_samples_(self) -> int:
        self._fitted()
        return self._rows_drawn(self._runs[-1])

    @property
    def estimators_features_(self) -> list[Array]:
        numbers = _core.tree_numbers(self._fitted()._file)
        return [self._features(run, numbers[at]) for run, positions in self._spans() for at in positions]

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        if parameters["max_samples"] == "auto":
            del parameters["max_samples"]
        return parameters

    def _train(self, examples: Examples, *_: Any) -> None:
        super()._train(examples)
        if isinstance(self.max_samples, Integral) and int(self.max_samples) > (rows := len(examples.features)):
            warn(f"max_samples is {self.max_samples}, but X has only {rows} rows, so each tree draws that many")

    def _rows_drawn(self, run: Run) -> int:
        return int(self._draws(run).counts(0).sum())

    def _features(self, run: Run, number: int) -> Array:
        width = len(self.model_.features)
        return _core.isolation_features(run.seed, run.settings["max_features"], width, number).astype(np.intp)

    def _tree_parameters(self, run: Run) -> dict[str, Any]:
        return {"max_features": 1, "max_depth": (max(self._rows_drawn(run), 2) - 1).bit_length()}

    def _member(self, run: Run, tree: Tree, number: int) -> Member:
        member, own = super()._member(run, tree, number), self._features(run, number)
        if len(own) == len(member.features):
            return member
        # As in scikit-learn, a tree numbers only the features that were drawn for it.
        renumbered = np.where(tree.feature < 0, tree.feature, np.searchsorted(own, tree.feature))
        return replace(
            member,
            tree=FittedTree.of(replace(tree, feature=renumbered), len(own), classifies=False),
            features=[member.features[at] for at in own],
            categories=[member.categories[at] for at in own],
        )
