"""Turns the source's tests, on doubles or on scaled columns, into float32 thresholds on the raw features."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .._core import Error
from .._table import Table
from .._tree import Array, Tree
from .categories import names_of, recoded
from .foreign import Foreign
from .inputs import Inputs
from .nodes import Nodes, step_down

#: The bits of float32's infinity. Finite float32s from 0 up have the whole numbers below it, in order.
_INFINITY = 0x7F800000


def _float32_at(ranks: Array) -> Array:
    """Rank 0 is 0, 1 is the least float32 above it, -1 the greatest below it, and so on."""
    return np.asarray(np.copysign(np.abs(ranks).astype(np.uint32).view(np.float32), ranks), np.float32)


def _last_on_the_left(function: Callable[[Array], Array], thresholds: Array) -> Array:
    """For each threshold, the greatest float32 x with function(x) <= threshold, by narrowing a range.

    Solving for x would round differently: with x / 3 <= 0.1, three times 0.1 need not be the last x that passes.
    """
    left, right = np.full(len(thresholds), -_INFINITY), np.full(len(thresholds), _INFINITY)
    # A call to a scaler costs as much as thousands of values, so with few thresholds a round cuts into many parts.
    parts = max(2, 4096 // len(thresholds))
    each = np.arange(len(thresholds))
    while (right - left > 1).any():
        ranks = left[:, np.newaxis] + (right - left)[:, np.newaxis] * np.arange(parts + 1) // parts
        values = function(_float32_at(ranks[:, 1:-1].ravel())).reshape(len(thresholds), -1)
        passed = (values <= thresholds[:, np.newaxis]).sum(axis=1)
        left, right = ranks[each, passed], ranks[each, passed + 1]
    return _float32_at(np.where(right == _INFINITY, right, left))


def _rounded_down(thresholds: Array) -> Array:
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, step_down(nearest), nearest)


class Thresholds:
    """They start out exact for every float32. `fit` then moves some by one step, to suit rows of doubles."""

    def __init__(self, foreign: Foreign, inputs: Inputs) -> None:
        self._foreign, self._inputs = foreign, inputs
        codes = {
            at: [inputs.categories[inputs.columns[at].feature].index(name) for name in names_of(labels, at)]
            for at, labels in foreign.labels.items()
        }
        self._trees = [recoded(tree, codes) for tree in foreign.trees]
        #: The source's tests, on the columns that its trees see.
        self._theirs = Nodes(self._trees)
        #: Ours, on the features.
        self.nodes = Nodes(self._trees)
        #: The features in which one float32 stands for rows that a split must part.
        self.too_fine: set[int] = set()

        splits = self.nodes.splits
        features = np.array([column.feature for column in inputs.columns])
        self.nodes.feature[splits] = features[self._theirs.feature[splits]]
        for at in set(self._theirs.feature[list(self.nodes.categories_left)].tolist()):
            if inputs.columns[at].functions:
                raise Error(f"its trees take feature {features[at]} as categories, but a step before them changes it")
        for at, splits in self._theirs.numeric_splits().items():
            self._fold(at, splits)

    def trees(self) -> list[Tree]:
        nodes = self.nodes
        missing_left = nodes.missing_left.astype(np.uint8)
        parts = (np.split(array, nodes.starts[1:-1]) for array in (nodes.feature, nodes.threshold, missing_left))
        return [
            replace(tree, feature=feature, threshold=threshold, missing_go_to_left=missing)
            for tree, feature, threshold, missing in zip(self._trees, *parts, strict=True)
        ]

    def _compared(self, values: Array) -> Array:
        return (values if self._foreign.compares_doubles else values.astype(np.float32)).astype(np.float64)

    def _fold(self, at: int, splits: Array) -> None:
        column, theirs = self._inputs.columns[at], self._theirs.threshold[splits]
        if not column.functions:
            self.nodes.threshold[splits] = _rounded_down(theirs)
            return

        def seen(values: Array) -> Array:
            return self._compared(column(values.astype(self._inputs.precision)))

        distinct, positions = np.unique(theirs, return_inverse=True)
        self.nodes.threshold[splits] = _last_on_the_left(seen, distinct)[positions]
        if not np.isnan(fill := seen(np.array([np.nan]))[0]):
            self.nodes.missing_left[splits] = fill <= theirs

    def refuse_merged_splits(self, names: Sequence[str]) -> None:
        """Two tests on one path that have become one had training rows between them, where no float32 lies."""
        theirs, ours = self._theirs, self.nodes
        splits = ours.splits[np.isfinite(ours.threshold[ours.splits])]
        for positions, above, _ in ours.climb(splits):
            below = splits[positions]
            merged = (theirs.feature[above] == theirs.feature[below]) & (ours.threshold[above] == ours.threshold[below])
            if len(found := above[merged & (theirs.threshold[above] != theirs.threshold[below])]):
                raise Error(too_fine_message(names[ours.feature[found[0]]]))

    def come_from_doubles(self) -> bool:
        """Whether the source cut between doubles. A midpoint of float32s ends in zero bits, and LightGBM adds 1."""
        theirs = self._theirs.threshold[self._theirs.splits]
        low_bits = theirs[np.isfinite(theirs.astype(np.float32))].view(np.uint64) & np.uint64(0xFF)
        return self._foreign.compares_doubles and not np.isin(low_bits, (0, 1, 0xFF)).all()

    def fit(self, rows: Array, seen: Table) -> bool:
        """Sends each row the source's way wherever a float32 threshold can. Returns whether a threshold moved.

        Say that the source tests x <= 0.3, and a row has the double 0.3, which goes left. Its float32 is 0.30000001,
        which would go right, so the threshold moves up to that. `seen` has the rows as the source's trees get them.
        """
        before = self.nodes.threshold.copy()
        crowded: dict[int, Array] = {}
        undecided = np.zeros(len(before), bool)
        doubtful = np.zeros(len(rows), bool)
        for at, splits in self._theirs.numeric_splits().items():
            if not self._foreign.compares_doubles and not self._inputs.columns[at].functions:
                continue
            ours, theirs = rows[:, self._inputs.columns[at].feature], self._compared(seen.numbers(at))
            if len(stuck := self._move(splits, ours, theirs)):
                crowded[at] = theirs
                undecided[list(stuck)] = True
                doubtful |= np.isin(ours, list(stuck.values()))
        # Rows on both sides share a float32, but they may not both come to the same split.
        trees = np.searchsorted(self.nodes.starts, np.flatnonzero(undecided), side="right") - 1
        for root in self.nodes.starts[np.unique(trees)]:
            self._descend(root, np.flatnonzero(doubtful), rows, crowded, undecided)
        return not np.array_equal(before, self.nodes.threshold, equal_nan=True)

    def _move(self, splits: Array, ours: Array, theirs: Array) -> dict[int, float]:
        """Moves the thresholds that need it. Returns the splits where a float32 is on both sides, and that float32."""
        present = ~np.isnan(ours)
        order = np.lexsort((ours[present], theirs[present]))
        ours, theirs = np.pad(ours[present][order], 1, constant_values=np.nan), theirs[present][order]
        on_the_left = np.searchsorted(theirs, self._theirs.threshold[splits], side="right")
        last_left, first_right = ours[on_the_left], ours[on_the_left + 1]
        stuck = last_left == first_right
        moved = np.fmin(np.fmax(self.nodes.threshold[splits], last_left), step_down(first_right))
        self.nodes.threshold[splits[~stuck]] = moved[~stuck]
        return dict(zip(splits[stuck].tolist(), last_left[stuck].tolist(), strict=True))

    def _descend(self, root: int, chosen: Array, rows: Array, crowded: dict[int, Array], undecided: Array) -> None:
        """Settles each undecided split of one tree by the rows that come to it."""
        nodes = self.nodes
        pending = [(root, chosen)]
        while pending:
            node, here = pending.pop()
            if nodes.left[node] < 0 or not len(here):
                continue
            ours = rows[here, nodes.feature[node]]
            if undecided[node] and self._move(np.array([node]), ours, crowded[self._theirs.feature[node]][here]):
                self.too_fine.add(int(nodes.feature[node]))
            categories = nodes.categories_left.get(node)
            left = ours <= nodes.threshold[node] if categories is None else np.isin(ours, categories)
            left[np.isnan(ours)] = nodes.missing_left[node]
            pending += [(nodes.left[node], here[left]), (nodes.right[node], here[~left])]


def too_fine_message(name: str) -> str:
    return (
        f"it tells apart values of column {name!r} that are the same in float32, in which sapwood compares. "
        "Subtract an offset from the column, or round it to float32, and train again"
    )
