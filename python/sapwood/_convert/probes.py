"""Rows that put a converted model's splits to the test: each follows a real path to a split, and lies at its edge."""

import numpy as np

from .._table import MAX_CATEGORIES
from .._tree import Array
from .inputs import Inputs
from .nodes import Nodes, step_down, step_up

#: A model whose probes would take more walks of a tree, cells or rows than these gets a random sample of them.
_MOST_WALKS = 5_000_000
_MOST_CELLS = 5_000_000
_MOST_ROWS = 100_000
#: Rows that follow no chosen path. Also the least that the limits above leave.
_FREE_ROWS = 300
#: Values that libraries treat specially, whatever the thresholds.
_SPECIAL = [0, 1, -1, np.nan, np.inf, -np.inf]


class Probes:
    """`rows` has three for each split: at its threshold, one float32 above that, and with the value missing."""

    def __init__(self, nodes: Nodes, inputs: Inputs) -> None:
        self._nodes = nodes
        self._random = np.random.default_rng(0)
        width = len(inputs.categories)
        #: By categorical feature: how many categories it has.
        self._counts = dict.fromkeys(nodes.feature[list(nodes.categories_left)].tolist(), MAX_CATEGORIES)
        self._counts |= {feature: len(names) for feature, names in enumerate(inputs.categories) if names}

        # A categorical feature takes the room of eight numbers.
        most = min(_MOST_WALKS // (len(nodes.starts) - 1), _MOST_CELLS // (width + 8 * len(self._counts)), _MOST_ROWS)
        splits = self._random.permutation(nodes.splits)[: max(most, _FREE_ROWS) // 3]
        self.rows = self._anywhere(3 * len(splits) + _FREE_ROWS, width)
        at_threshold, above, missing = np.arange(3 * len(splits)).reshape(3, -1)
        tested, numeric = nodes.feature[splits], ~np.isnan(nodes.threshold[splits])
        self.rows[at_threshold[numeric], tested[numeric]] = nodes.threshold[splits[numeric]]
        self.rows[above[numeric], tested[numeric]] = step_up(nodes.threshold[splits[numeric]])
        self._lead_to(np.concatenate([nodes.left[splits], nodes.right[splits], splits]))
        self.rows[missing, tested] = np.nan

    def _anywhere(self, count: int, width: int) -> Array:
        """Rows of thresholds and their neighbours, with a special value in one cell of twenty."""
        rows = np.zeros((count, width), np.float32)
        for feature, splits in self._nodes.numeric_splits().items():
            thresholds = self._nodes.threshold[self._random.choice(splits, count)].astype(np.float32)
            sides = (step_down(thresholds), thresholds, step_up(thresholds))
            rows[:, feature] = np.choose(self._random.integers(3, size=count), sides)
        unused = np.setdiff1d(np.arange(width), self._nodes.feature)
        rows[:, unused] = self._random.normal(size=(count, len(unused)))
        special = self._random.random(rows.shape) < 0.05
        rows[special] = self._random.choice(_SPECIAL, special.sum())
        for feature, categories in self._counts.items():
            rows[:, feature] = np.where(special[:, feature], np.nan, self._random.integers(categories, size=count))
        return rows

    def _lead_to(self, targets: Array) -> None:
        """Changes row i no more than it takes to come to node `targets[i]`."""
        nodes, rows = self._nodes, self.rows[: len(targets)]
        least, greatest = np.full_like(rows, -np.inf), np.full_like(rows, np.inf)
        # `needs_number` marks the cells in which a missing value would leave the path.
        needs_number = np.zeros(rows.shape, bool)
        for row, split, from_left in nodes.climb(targets):
            feature, threshold = nodes.feature[split], nodes.threshold[split]
            greatest[row, feature] = np.fmin(greatest[row, feature], np.where(from_left, threshold, np.inf))
            least[row, feature] = np.fmax(least[row, feature], np.where(from_left, -np.inf, step_up(threshold)))
            needs_number[row, feature] |= nodes.missing_left[split] != from_left
        rows[np.isnan(rows) & needs_number] = 0
        np.clip(rows, least, greatest, out=rows)
        rows[((least > greatest) | (least == np.inf)) & ~needs_number] = np.nan
        if nodes.categories_left:
            self._choose_categories(targets)

    def _choose_categories(self, targets: Array) -> None:
        """Draws each category among those that stay on the path. Sets of categories are 256 bits."""
        nodes = self._nodes
        goes_left = np.zeros((len(nodes.categories_left), MAX_CATEGORIES), bool)
        for position, categories in enumerate(nodes.categories_left.values()):
            goes_left[position, categories] = True
        sets = np.packbits(goes_left, axis=1)
        splits, features = np.array(list(nodes.categories_left)), np.array(sorted(self._counts))
        allowed = np.full((len(features), len(targets), sets.shape[1]), 255, np.uint8)
        for row, split, from_left in nodes.climb(targets):
            chosen = np.isnan(nodes.threshold[split])
            left = sets[np.searchsorted(splits, split[chosen])]
            which = np.searchsorted(features, nodes.feature[split[chosen]])
            allowed[which, row[chosen]] &= np.where(from_left[chosen, np.newaxis], left, ~left)
        for feature, bits in zip(features.tolist(), allowed, strict=True):
            possible = np.unpackbits(bits, axis=1, count=self._counts[feature])
            lots = possible * self._random.integers(1, 256, possible.shape, np.uint8)
            self.rows[: len(targets), feature] = np.where(possible.any(axis=1), lots.argmax(axis=1), np.nan)
