"""Reads LightGBM's Booster and its scikit-learn estimators."""

import re
from typing import Any

from .._core import Error
from .._table import Table
from .foreign import Foreign
from .treelite_form import read_treelite


def _columns_with_labels(text: str, count: int, table: Table | None) -> list[int]:
    """LightGBM keeps the categories of a data frame's columns, but not which columns those were."""
    if table is not None and len(columns := list(table.typed_categories())) == count:
        return columns
    declared = re.search(r"^\[categorical_feature: ([\d,]+)\]$", text, re.MULTILINE)
    if declared is None or len(columns := sorted(map(int, declared[1].split(",")))) != count:
        raise Error("it does not record which columns had a categorical type; pass the training data frame as X")
    return columns


def read_lightgbm(model: Any, table: Table | None) -> Foreign:
    booster = getattr(model, "booster_", model)
    text = booster.model_to_string()
    # Treelite would read these two as if they were plain trees.
    if "\nis_linear=1\n" in text:
        raise Error("its leaves are linear models (linear_tree)")
    if "\n[zero_as_missing: 1]\n" in text:
        raise Error("it takes 0 for a missing value (zero_as_missing), and sapwood only NaN")
    objective = re.search(r"^objective=(.*)$", text, re.MULTILINE)
    name = objective[1] if objective else "custom"
    foreign = read_treelite(lambda treelite: treelite.frontend.from_lightgbm(booster), model, name)
    names = booster.feature_name()
    if names != [f"Column_{feature}" for feature in range(len(names))]:
        foreign.names = names
    if labels := booster.pandas_categorical:
        foreign.labels = dict(zip(_columns_with_labels(text, len(labels), table), labels, strict=True))
    return foreign
