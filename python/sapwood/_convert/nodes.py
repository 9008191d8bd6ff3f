"""All trees' nodes in one set of arrays, so that NumPy can work on a whole forest at once."""

from collections.abc import Iterator

import numpy as np

from .._tree import Array, Tree


class Nodes:
    """Tree t has the nodes from `starts[t]` up to `starts[t + 1]`. -1 stands for no child, parent or feature."""

    def __init__(self, trees: list[Tree]) -> None:
        counts = [tree.node_count for tree in trees]
        self.starts = np.cumsum([0, *counts])
        first = np.repeat(self.starts[:-1], counts)
        left = np.concatenate([tree.children_left for tree in trees])
        self.splits = np.flatnonzero(left >= 0)
        self.left = np.where(left >= 0, left + first, -1)
        self.right = np.where(left >= 0, np.concatenate([tree.children_right for tree in trees]) + first, -1)
        self.parent = np.full(len(left), -1)
        self.parent[self.left[self.splits]] = self.parent[self.right[self.splits]] = self.splits
        self.feature = np.where(left >= 0, np.concatenate([tree.feature for tree in trees]), -1)
        self.threshold = np.concatenate([tree.threshold for tree in trees], dtype=np.float64)
        self.missing_left = np.concatenate([tree.missing_go_to_left for tree in trees]) != 0
        #: By categorical split.
        self.categories_left = {
            int(start + node): tree.categories_left[node]
            for start, tree in zip(self.starts, trees, strict=False)
            for node in np.flatnonzero(np.isnan(tree.threshold) & (tree.children_left >= 0))
        }

    def numeric_splits(self) -> dict[int, Array]:
        """By feature."""
        splits = self.splits[~np.isnan(self.threshold[self.splits])]
        splits = splits[np.argsort(self.feature[splits], kind="stable")]
        features, starts = np.unique(self.feature[splits], return_index=True)
        return dict(zip(features.tolist(), np.split(splits, starts[1:]), strict=False))

    def climb(self, nodes: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Goes from `nodes` to their roots, one level at a time.

        Yields the positions in `nodes` that are still under way, the split that each has come to, and whether it came
        from the left.
        """
        positions = np.arange(len(nodes))
        while (under_way := self.parent[nodes] >= 0).any():
            positions, children = positions[under_way], nodes[under_way]
            nodes = self.parent[children]
            yield positions, nodes, self.left[nodes] == children


def step_down(values: Array) -> Array:
    """The float32 before each."""
    return np.asarray(np.nextafter(np.asarray(values, np.float32), np.float32(-np.inf)))


def step_up(values: Array) -> Array:
    return np.asarray(np.nextafter(np.asarray(values, np.float32), np.float32(np.inf)))
