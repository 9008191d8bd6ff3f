"""The estimators that take no target."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import OutlierMixin, TransformerMixin
from sklearn.utils.validation import _check_feature_names_in

from ._core import Answer
from ._estimator import Growth
from ._forests import Forest
from ._tree import Array


@dataclass(kw_only=True, repr=False, eq=False)
class RandomTreesEmbedding(TransformerMixin, Growth, Forest):
    """Codes a row by the leaves that it reaches in random trees."""

    _kind = "embedding"

    max_depth: int | None = 5
    sparse_output: bool = True

    def transform(self, X: Any) -> csr_matrix | Array:
        """A column for each leaf, with one 1 for each tree."""
        columns = self._fitted()._one_hot(self._rows(X), self.n_jobs)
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


@dataclass(kw_only=True, repr=False, eq=False)
class IsolationForest(OutlierMixin, Forest):
    """Finds outliers as the rows that random cuts set apart soonest."""

    _kind = "isolation"

    max_samples: float | Literal["auto"] = "auto"
    contamination: float | Literal["auto"] = "auto"
    max_features: float = 1.0
    bootstrap: bool = False
    leaf_bits: int | None = None

    @property
    def offset_(self) -> float:
        """`decision_function` is `score_samples` less this."""
        return -self._fitted()._file.anomaly_threshold

    def predict(self, X: Any) -> Array:
        """-1 for an outlier, otherwise 1."""
        return self._answer(X, Answer.labels)

    def score_samples(self, X: Any) -> Array:
        """Minus the anomaly score: lower is stranger."""
        return -self._answer(X, Answer.scores).astype(np.float64)

    def decision_function(self, X: Any) -> Array:
        """Below 0 for an outlier."""
        return self._fitted()._decisions(self._rows(X), self.n_jobs)

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        self._require_default(parameters, "max_features", 1.0)
        self._require_default(parameters, "bootstrap", False)
        if parameters["max_samples"] == "auto":
            del parameters["max_samples"]
        return parameters
