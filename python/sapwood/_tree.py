"""One tree, as arrays."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def _no_numbers() -> Array:
    return np.empty(0)


@dataclass(kw_only=True, eq=False)
class Tree:
    """scikit-learn's `tree_` arrays, with an entry for each node. Node 0 is the root.

    Attributes
    ----------
    children_left, children_right : array
        Node numbers, or -1 at a leaf.
    feature, threshold, missing_go_to_left : array
        `x[feature] <= threshold` goes left. The threshold is NaN at a categorical split.
    value : array
        A row for each node: class fractions, regression outputs, or what the tree adds to a score.
    categories_left : list of lists
        The category numbers that go left at each node. Empty if the tree has no categorical split.
    impurity, n_node_samples, weighted_n_node_samples : array
        Empty if the model has no node statistics.
    """

    children_left: Array
    children_right: Array
    feature: Array
    threshold: Array
    missing_go_to_left: Array
    value: Array
    categories_left: list[list[int]] = field(default_factory=list)
    impurity: Array = field(default_factory=_no_numbers)
    n_node_samples: Array = field(default_factory=_no_numbers)
    weighted_n_node_samples: Array = field(default_factory=_no_numbers)

    @property
    def node_count(self) -> int:
        return len(self.children_left)

    @property
    def n_leaves(self) -> int:
        return (self.node_count + 1) // 2
