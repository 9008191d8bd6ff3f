"""The path of minimal cost-complexity pruning."""

import heapq

import numpy as np
from sklearn.utils import Bunch

from ._tree import Tree

#: The statistics are float32s. Each alpha is raised by this part of its node's cost, which covers their rounding, so
#: that training with that very alpha does prune the node.
_ROUNDING = 2.0**-20


def pruning_path(tree: Tree) -> Bunch:
    """The alphas at which the weakest links go, in rising order from 0, and the leaves' impurity after each."""
    costs = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    cost, lefts, rights = costs.tolist(), tree.children_left.tolist(), tree.children_right.tolist()
    # For each subtree, a heap of the steps that prune it, the last on top: minus alpha, the gain, and the splits.
    steps: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero(tree.children_left >= 0)[::-1].tolist():
        fewer, below = sorted((steps.pop(lefts[node], []), steps.pop(rights[node], [])), key=len)
        for step in fewer:
            heapq.heappush(below, step)
        gain, splits = max(cost[node] - cost[lefts[node]] - cost[rights[node]], 0), 1
        margin = _ROUNDING * abs(cost[node])
        # A link below that would outlast this one goes with it.
        while below and -below[0][0] >= (gain + margin) / splits:
            _, more_gain, more_splits = heapq.heappop(below)
            gain, splits = gain + more_gain, splits + more_splits
        heapq.heappush(below, (-(gain + margin) / splits, gain, splits))
        steps[node] = below
    path = sorted(steps.get(0, []), reverse=True)
    return Bunch(
        ccp_alphas=np.array([0.0, *(-step[0] for step in path)]),
        impurities=np.cumsum([costs[tree.children_left < 0].sum(), *(step[1] for step in path)]),
    )
