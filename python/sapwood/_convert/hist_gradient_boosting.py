"""Reads scikit-learn's HistGradientBoosting models."""

import copy
from typing import Any

import numpy as np

from .._labels import is_missing
from .._table import MAX_CATEGORIES, Table
from .._tree import Tree
from .foreign import Foreign, splits_of
from .treelite_form import read_treelite


def _is_code(label: object) -> bool:
    return isinstance(label, int | float) and label in range(MAX_CATEGORIES)


def _use_own_numbers(tree: Tree, numbers: dict[int, list[int]]) -> None:
    """Lets categories that are small whole numbers stand for themselves. Unseen ones go with missing values."""
    for node in splits_of(tree):
        if (own := numbers.get(int(tree.feature[node]))) is not None:
            unseen = set(range(MAX_CATEGORIES)).difference(own) if tree.missing_go_to_left[node] else set()
            tree.categories_left[node] = sorted(
                unseen.union(own[at] for at in tree.categories_left[node] if at < len(own))
            )


def read_hist_gradient_boosting(model: Any, _table: Table | None) -> Foreign:
    # The model numbers its categories and moves their columns to the front. Treelite can undo that only for whole
    # numbers, so it gets the trees without that step.
    bare = copy.copy(model)
    bare._preprocessor = None
    foreign = read_treelite(lambda treelite: treelite.sklearn.import_model(bare), model, str(model.loss))
    foreign.names = getattr(model, "feature_names_in_", None)
    if model._preprocessor is None:
        return foreign

    columns = np.argsort(~model.is_categorical_, kind="stable")
    numbers = {}
    for feature, found in zip(columns.tolist(), model._preprocessor["encoder"].categories_, strict=False):
        labels = [label for label in found.tolist() if not is_missing(label)]
        if all(map(_is_code, labels)):
            numbers[feature] = [int(label) for label in labels]
        else:
            foreign.labels[feature] = labels
    for tree in foreign.trees:
        tree.feature = columns[np.maximum(tree.feature, 0)]
        _use_own_numbers(tree, numbers)
    return foreign
