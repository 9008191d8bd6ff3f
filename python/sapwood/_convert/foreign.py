"""A model that has been read from another library, on its way to the library's assembler."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import _core
from .._labels import text_of
from .._model import Model
from .._table import MAX_CATEGORIES, Table, describe
from .._tree import Array, Tree


def rounded_down(thresholds: Array) -> Array:
    """The float32s that part all float32 values just as these doubles do."""
    nearest = rounded(thresholds)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def rounded(thresholds: Array) -> Array:
    with np.errstate(over="ignore"):
        return thresholds.astype(np.float32)


def splits_of(tree: Tree) -> list[int]:
    return [int(node) for node in np.flatnonzero(tree.children_left >= 0)]


@dataclass(kw_only=True)
class Foreign:
    kind: str
    link: _core.Link
    trees: list[Tree]
    n_features: int
    base: Sequence[float] = ()
    tree_weights: Sequence[float] = ()
    #: Targets: 1 for a classifier, and 0 for a model that has none.
    outputs: int = 1
    classes: Array = field(default_factory=lambda: np.empty(0))
    names: Sequence[str] | None = None
    #: By feature: the values that the library's category numbers stand for, where it was not given the numbers.
    labels: dict[int, Sequence[Any]] = field(default_factory=dict)

    def assemble(self, table: Table | None) -> Model:
        texts = {feature: [text_of(label) for label in labels] for feature, labels in self.labels.items()}
        categories = [sorted(texts.get(feature, [])) for feature in range(self.n_features)]
        for feature, names in enumerate(categories):
            if len(names) > MAX_CATEGORIES:
                raise _core.Error(f"feature {feature} has {len(names)} categories, and the limit is {MAX_CATEGORIES}")
        codes = {feature: [categories[feature].index(text) for text in own] for feature, own in texts.items()}
        trees = [_recoded(tree, codes) if codes or tree.categories_left else tree for tree in self.trees]

        description = describe(self._names(table), categories, outputs=self.outputs, classes=self.classes)
        if table is not None:
            description.measure_ranges(table.encode(categories))
        file = _core.assemble(description, self.kind, self.link, list(self.base), trees, list(self.tree_weights))
        return Model(file, self.classes)

    def _names(self, table: Table | None) -> Sequence[str] | None:
        if table is None or table.names is None:
            return self.names
        # LightGBM writes a space in a name as an underscore.
        spellings = (table.names, [name.replace(" ", "_") for name in table.names])
        if table.width != self.n_features or (self.names is not None and list(self.names) not in spellings):
            raise _core.Error("X does not have the columns that it was trained on, in their order")
        return table.names


def _recoded(tree: Tree, codes: dict[int, list[int]]) -> Tree:
    """Puts `codes[feature][number]` in place of the library's category numbers."""
    threshold = tree.threshold.copy()
    categories_left = list(tree.categories_left) or [[] for _ in range(tree.node_count)]
    for node in splits_of(tree):
        left = categories_left[node]
        if (ours := codes.get(int(tree.feature[node]))) is not None:
            # LightGBM cuts an ordered categorical column like a number.
            numbers = left if np.isnan(threshold[node]) else np.flatnonzero(np.arange(len(ours)) <= threshold[node])
            categories_left[node] = [ours[number] for number in numbers if number < len(ours)]
            threshold[node] = np.nan
        elif max(left, default=0) >= MAX_CATEGORIES:
            raise _core.Error(
                f"feature {tree.feature[node]} has the category {max(left)}, and categories end at {MAX_CATEGORIES - 1}"
            )
    return replace(tree, threshold=threshold, categories_left=categories_left)
