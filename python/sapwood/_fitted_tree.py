"""An estimator's `tree_`: a tree's arrays in scikit-learn's shapes, and what follows from them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.utils import check_array

from ._core import Error
from ._table import MAX_CATEGORIES
from ._tree import Array, Tree

#: A leaf keeps its class fractions as multiples of this.
_VOTE = 1 / 65520


def levels_of(tree: Tree) -> list[Array]:
    """The splits at each depth, from the root's on."""
    levels = []
    nodes = np.zeros(1, np.intp)
    while len(splits := nodes[tree.children_left[nodes] >= 0]):
        levels.append(splits)
        nodes = np.concatenate([tree.children_left[splits], tree.children_right[splits]])
    return levels


def depths_of(tree: Tree) -> Array:
    """The root's is 0."""
    depths = np.zeros(tree.node_count, np.intp)
    for depth, splits in enumerate(levels_of(tree), 1):
        depths[tree.children_left[splits]] = depths[tree.children_right[splits]] = depth
    return depths


def added_up(tree: Tree, by_node: Array) -> Array:
    """A copy in which each split has the sum of its leaves."""
    sums = by_node.copy()
    for splits in reversed(levels_of(tree)):
        sums[splits] = sums[tree.children_left[splits]] + sums[tree.children_right[splits]]
    return sums


def paths_to(tree: Tree, leaves: Array) -> csr_matrix:
    """A row for each of these nodes, with a 1 for it and for each node above it."""
    splits = np.flatnonzero(tree.children_left >= 0)
    parents = np.zeros(tree.node_count, np.intp)
    parents[tree.children_left[splits]] = parents[tree.children_right[splits]] = splits
    starts = np.concatenate([[0], np.cumsum(depths_of(tree)[leaves] + 1)])
    columns = np.empty(starts[-1], np.int32)
    # Each row is filled from its end, going up.
    nodes, places = leaves, starts[1:] - 1
    while len(nodes):
        columns[places] = nodes
        below_root = nodes != 0
        nodes, places = parents[nodes[below_root]], places[below_root] - 1
    return csr_matrix((np.ones(len(columns), np.intp), columns, starts), shape=(len(leaves), tree.node_count))


def _exact_fractions(tree: Tree) -> Array:
    """Undoes the leaves' rounding where their classes are counts: 0.42857143 of 7 rows was 3 of them."""
    weights = tree.weighted_n_node_samples[:, np.newaxis]
    if not len(weights) or (weights != weights.round()).any() or not weights.all():
        return tree.value
    counts = tree.value * weights
    whole = counts.round()
    # Each class was rounded, and so was the total by which it is divided.
    errors = _VOTE * (weights + counts * counts.shape[1] / 2)
    was_whole = (np.abs(counts - whole) <= errors) & (errors < 0.25)
    counts = added_up(tree, np.where(was_whole.all(axis=1, keepdims=True), whole, counts))
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


@dataclass(kw_only=True, eq=False)
class FittedTree(Tree):
    """As scikit-learn's `tree_`, whose `value` is by node, output and class. Its arrays are read-only."""

    n_features: int

    @staticmethod
    def of(tree: Tree, n_features: int, classifies: bool) -> "FittedTree":
        arrays = {field.name: getattr(tree, field.name) for field in fields(Tree)}
        for name in ("children_left", "children_right", "feature", "n_node_samples"):
            arrays[name] = arrays[name].astype(np.intp)
        arrays["value"] = _exact_fractions(tree)[:, np.newaxis] if classifies else tree.value[:, :, np.newaxis]
        # A change would not reach the model.
        for name in arrays.keys() - {"categories_left"}:
            arrays[name] = arrays[name].view()
            arrays[name].flags.writeable = False
        return FittedTree(n_features=n_features, **arrays)

    @property
    def n_outputs(self) -> int:
        return int(self.value.shape[1])

    @property
    def max_n_classes(self) -> int:
        """1 in regression."""
        return int(self.value.shape[2])

    @property
    def n_classes(self) -> Array:
        """For each output."""
        return np.full(self.n_outputs, self.max_n_classes, np.intp)

    @property
    def capacity(self) -> int:
        """The length of the arrays."""
        return self.node_count

    @cached_property
    def max_depth(self) -> int:
        return len(levels_of(self))

    def compute_node_depths(self) -> Array:
        """As in scikit-learn, the root's is 1."""
        return depths_of(self) + 1

    def compute_feature_importances(self, normalize: bool = True) -> Array:
        """The impurity that each feature's splits remove, for each unit of the root's weight, or as shares."""
        costs = self.impurity * self.weighted_n_node_samples
        splits = np.flatnonzero(self.children_left >= 0)
        gains = costs[splits] - costs[self.children_left[splits]] - costs[self.children_right[splits]]
        # The statistics are float32s, and a gain within their rounding is none.
        gains[gains <= 2.0**-22 * np.abs(costs[splits])] = 0
        sums = np.bincount(self.feature[splits], gains, self.n_features) / self.weighted_n_node_samples[0]
        return np.asarray(sums / sums.sum() if normalize and sums.any() else sums)

    def apply(self, X: Any) -> Array:
        """The leaf that each row reaches. X holds numbers, with a category as its position among the feature's."""
        rows = check_array(X.toarray() if issparse(X) else X, dtype=np.float32, ensure_all_finite=False)
        if rows.shape[1] != self.n_features:
            raise Error(f"X has {rows.shape[1]} features, but the tree takes {self.n_features}")
        nodes = np.zeros(len(rows), np.intp)
        moving = np.arange(len(rows))
        while len(moving := moving[self.children_left[nodes[moving]] >= 0]):
            splits = nodes[moving]
            goes_left = self._goes_left(splits, rows[moving, self.feature[splits]])
            nodes[moving] = np.where(goes_left, self.children_left[splits], self.children_right[splits])
        return nodes

    def decision_path(self, X: Any) -> csr_matrix:
        """A row for each of X's, with a 1 for each node that it goes through."""
        return paths_to(self, self.apply(X))

    def predict(self, X: Any) -> Array:
        """The `value` of each row's leaf. With one output, it is by row and class."""
        values = self.value[self.apply(X)]
        return np.asarray(values[:, 0] if self.n_outputs == 1 else values)

    def _goes_left(self, splits: Array, values: Array) -> Array:
        goes_left = values <= self.threshold[splits]
        is_missing = np.isnan(values)
        if self.categories_left:
            by_category = np.isnan(self.threshold[splits])
            is_category = (values >= 0) & (values < MAX_CATEGORIES) & (values == np.floor(values))
            is_missing |= by_category & ~is_category
            known = by_category & is_category
            goes_left[known] = np.isin(splits[known] * MAX_CATEGORIES + values[known].astype(np.intp), self._left_pairs)
        return np.where(is_missing, self.missing_go_to_left[splits] != 0, goes_left)

    @cached_property
    def _left_pairs(self) -> Array:
        """One number for each split and each category that it sends left."""
        return np.array([node * MAX_CATEGORIES + at for node, left in enumerate(self.categories_left) for at in left])
