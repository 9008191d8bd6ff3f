"""Reads LightGBM's Booster and its scikit-learn estimators."""

import re
from typing import Any

import numpy as np

from .._core import Error
from .._table import Table
from .._tree import Tree
from .foreign import Foreign
from .treelite_form import read_treelite

#: LightGBM reads a value that is no further from 0 than this as 0.
_ZERO = float(np.float32(1e-35))


def _field(text: str, name: str) -> list[str]:
    """The words of every line `name=...`."""
    return " ".join(re.findall(rf"^{name}=(.*)$", text, re.MULTILINE)).split()


def _could_have_labels(values: str, count: int, strictly: bool) -> bool:
    """Whether a numeric column, whose values are like "[0:4]", might be an ordered one with `count` categories."""
    if values == "none":
        return strictly
    ends = re.fullmatch(r"\[(\d+):(\d+)\]", values)
    # A column of 0 and 1 is much more often a flag than the first two of many categories.
    return ends is not None and int(ends[2]) < count and (strictly or int(ends[2]) > 1 or count <= 2)


def _columns_with_labels(text: str, labels: list[list[Any]], table: Table | None) -> list[int]:
    """LightGBM keeps the categories of a data frame's columns, but not which columns those were.

    They are the ones that it splits as categories, unless some were ordered, which it cuts like numbers, or a
    `categorical_feature` list named others. The values that it saw in each column can rule that out.
    """
    if table is not None and len(columns := list(table.typed_categories())) == len(labels):
        return columns
    declared = re.search(r"^\[categorical_feature: ([\d,]+)\]$", text, re.MULTILINE)
    columns = sorted(map(int, declared[1].split(","))) if declared else []
    values = _field(text, "feature_infos")
    others = [values[column] for column in range(len(values)) if column not in columns]
    certain = len(columns) == len(labels)
    for column, own in zip(columns, labels, strict=False):
        seen = {int(number) for number in re.findall(r"-?\d+", values[column])} - {-1}
        is_partial = seen != set(range(len(own)))
        certain &= max(seen, default=0) < len(own)
        certain &= not any(_could_have_labels(other, len(own), is_partial) for other in others)
    if not certain:
        raise Error("it does not record which columns had a categorical type; pass the training data frame as X")
    return columns


def _cut_beside_zero(tree: Tree) -> None:
    """Moves a threshold among the values that are read as 0, so that they all go where 0 does."""
    near = np.abs(tree.threshold) <= _ZERO
    tree.threshold[near] = np.where(tree.threshold[near] < 0, np.nextafter(-_ZERO, -np.inf), _ZERO)


def _move_offsets_to_base(foreign: Foreign) -> None:
    """LightGBM adds the targets' mean into leaves, where float32 would keep few of their other digits."""
    for tree in foreign.trees:
        leaves = tree.value[tree.children_left < 0]
        offset = np.clip(0, leaves.min(), leaves.max())
        tree.value -= offset
        foreign.base = [foreign.base[0] + offset]


def read_lightgbm(model: Any, table: Table | None) -> Foreign:
    booster = getattr(model, "booster_", model)
    text = booster.model_to_string()
    # Treelite would read these two as if they were plain trees. Bits 2 and 3 of a split's type say what is missing.
    if "1" in _field(text, "is_linear"):
        raise Error("its leaves are linear models (linear_tree)")
    if any(int(kind) >> 2 & 3 == 1 for kind in set(_field(text, "decision_type"))):
        raise Error("it takes 0 for a missing value (zero_as_missing), and sapwood only NaN")
    objective = " ".join(_field(text, "objective")) or "custom"
    foreign = read_treelite(lambda treelite: treelite.frontend.from_lightgbm(booster), model, objective)
    for tree in foreign.trees:
        _cut_beside_zero(tree)
    if not len(foreign.classes):
        _move_offsets_to_base(foreign)
    # It copies an array of any other type to float32.
    foreign.compares_doubles = table is None or not isinstance(table.data, np.ndarray) or table.data.dtype == np.float64
    names = booster.feature_name()
    if names != [f"Column_{feature}" for feature in range(len(names))]:
        foreign.names = names
    if labels := booster.pandas_categorical:
        foreign.labels = dict(zip(_columns_with_labels(text, labels, table), labels, strict=True))
    return foreign
