"""Between a library's category numbers and sapwood's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import Error
from .._labels import is_missing, text_of
from .._table import MAX_CATEGORIES
from .._tree import Tree


def names_of(labels: Sequence[Any], feature: int) -> list[str]:
    if len(labels) > MAX_CATEGORIES:
        raise Error(f"feature {feature} has {len(labels)} categories, and the limit is {MAX_CATEGORIES}")
    return [text_of(label) for label in labels]


def encoded_labels(is_categorical: Any, encoder: Any) -> dict[int, list[Any]]:
    """By feature, what the numbers of the OrdinalEncoder inside a scikit-learn model stand for."""
    found = zip(np.flatnonzero(is_categorical).tolist(), encoder.categories_, strict=True)
    labels = {feature: [label for label in own.tolist() if not is_missing(label)] for feature, own in found}
    for feature, own in labels.items():
        names_of(own, feature)
    return labels


def _is_number(label: object) -> bool:
    return isinstance(label, int | float) and label in range(MAX_CATEGORIES)


def share_numbers(trees: Sequence[Tree], encodings: Sequence[Mapping[int, list[Any]]]) -> dict[int, Sequence[Any]]:
    """Renumbers categories from each tree's encoding to one for all, and returns its labels.

    Labels that are small whole numbers stand for themselves. One that a tree has not seen goes with missing values.
    """
    found: dict[int, dict[Any, None]] = {}
    for encoding in encodings:
        for feature, own in encoding.items():
            found.setdefault(feature, {}).update(dict.fromkeys(own))
    labels: dict[int, Sequence[Any]] = {at: list(own) for at, own in found.items() if not all(map(_is_number, own))}
    for tree, encoding in zip(trees, encodings, strict=True):
        for feature, own in encoding.items():
            shared = {label: number for number, label in enumerate(labels.get(feature, range(MAX_CATEGORIES)))}
            numbers = [shared[label] for label in own]
            unseen = list(set(shared.values()).difference(numbers))
            for node in np.flatnonzero((tree.feature == feature) & (tree.children_left >= 0)):
                left = [numbers[at] for at in tree.categories_left[node] if at < len(numbers)]
                tree.categories_left[node] = left + unseen if tree.missing_go_to_left[node] else left
    return labels


def recoded(tree: Tree, codes: dict[int, list[int]]) -> Tree:
    """Puts `codes[feature][number]` in place of the library's category numbers."""
    if not codes and not tree.categories_left:
        return tree
    threshold = tree.threshold.copy()
    categories_left = list(tree.categories_left) or [[] for _ in range(tree.node_count)]
    for node in np.flatnonzero((tree.children_left >= 0) & (np.isnan(threshold) | np.isin(tree.feature, list(codes)))):
        left = categories_left[node]
        if (ours := codes.get(int(tree.feature[node]))) is not None:
            # LightGBM cuts an ordered categorical column like a number.
            numbers = left if np.isnan(threshold[node]) else np.flatnonzero(np.arange(len(ours)) <= threshold[node])
            categories_left[node] = [ours[number] for number in numbers if number < len(ours)]
            threshold[node] = np.nan
        elif max(left, default=0) >= MAX_CATEGORIES:
            raise Error(
                f"feature {tree.feature[node]} has the category {max(left)}, and categories end at {MAX_CATEGORIES - 1}"
            )
    return replace(tree, threshold=threshold, categories_left=categories_left)
