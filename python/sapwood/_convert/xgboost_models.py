"""Reads XGBoost's Booster and its scikit-learn estimators."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .._core import Error
from .._table import Table
from .foreign import Foreign
from .nodes import Nodes
from .treelite_form import read_treelite

#: XGBoost's numbers for the types of categories. It predicts only from a column of the type that it was trained on.
_INTEGERS = dict(enumerate(["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"], start=9))


def _labels(encoding: dict[str, Any], given: list[Any]) -> list[Any]:
    """A column's categories: numbers as they are, and texts as one run of bytes with offsets."""
    values = encoding["values"]
    if "offsets" not in encoding:
        return list(np.array(values, _INTEGERS.get(encoding.get("type", 0))))
    text = bytes(value % 256 for value in values)
    if text.isascii():
        return [text[start:end].decode() for start, end in pairwise(encoding["offsets"])]
    # XGBoost counts these offsets in characters, and cuts the bytes off there.
    if len(given) + 1 == len(encoding["offsets"]) and "".join(map(str, given)).encode().startswith(text):
        return given
    raise Error("it does not keep category names whole unless they are ASCII; pass the training data frame as X")


def _trees(document: dict[str, Any]) -> dict[str, Any]:
    booster = document["learner"]["gradient_booster"]
    if booster["name"] == "gblinear":
        raise Error("it is a linear model (gblinear)")
    trees: dict[str, Any] = booster.get("gbtree", booster)["model"]
    return trees


def _category_labels(booster: Any, encodings: list[Any], table: Table | None) -> dict[int, Sequence[Any]]:
    given = {} if table is None else table.typed_categories()
    stored = {feature: _labels(encoding, given.get(feature, [])) for feature, encoding in enumerate(encodings)}
    if any(stored.values()):
        return {feature: labels for feature, labels in stored.items() if labels}
    # With no column names it was given an array, whose categories are plain numbers.
    if table is None and booster.feature_names is not None and "c" in (booster.feature_types or ()):
        raise Error(
            "it has not kept its categories' names, as happens before XGBoost 3.1 and in a slice of a Booster; "
            "pass the training data frame as X"
        )
    return dict(given)


def _hides_missing_values(foreign: Foreign, table: Table) -> bool:
    """Whether the trees met missing values and the table has none. Trees that met none send them all one way."""
    nodes = Nodes(foreign.trees)
    splits = nodes.numeric_splits()
    sides = {side for own in splits.values() for side in np.unique(nodes.missing_left[own])}
    numeric = set(range(table.width)) - table.not_numeric() - set(foreign.labels)
    return len(sides) == 2 and not any(np.isnan(table.numbers(feature)).any() for feature in numeric)


def read_xgboost(model: Any, table: Table | None) -> Foreign:
    is_estimator = hasattr(model, "get_booster")
    if is_estimator and model.missing is not None and not np.isnan(model.missing):
        raise Error(f"it takes {model.missing} for a missing value, and sapwood only NaN")
    if is_estimator and callable(model.objective):
        raise Error("its objective is a Python function")
    booster = model.get_booster() if is_estimator else model
    document = json.loads(booster.save_raw("json"))
    encodings = _trees(document).get("cats", {}).get("enc", [])
    # An estimator that stopped early predicts with the trees up to its best round. Their slice has no category names.
    if is_estimator and (best := getattr(model, "best_iteration", None)) is not None:
        document = json.loads(booster[: best + 1].save_raw("json"))
    # Treelite refuses a model that names its categories, so it gets the trees without the names.
    _trees(document).pop("cats", None)
    objective = document["learner"]["objective"]
    if objective["name"] == "multi:softmax":
        objective["name"] = "multi:softprob"
    text = json.dumps(document, separators=(",", ":"))
    foreign = read_treelite(lambda treelite: treelite.frontend.from_xgboost_json(text), model, objective["name"])
    foreign.names = booster.feature_names
    foreign.labels = _category_labels(booster, encodings, table)
    foreign.adds_in_float32 = True
    foreign.weighs_trees = "weight_drop" in document["learner"]["gradient_booster"]
    if table is not None and _hides_missing_values(foreign, table):
        foreign.doubt = (
            "XGBoost met missing values in training, but X has none. If they were a DMatrix's missing=, or the cells "
            "that a sparse matrix leaves out, give the converted model NaN in their place"
        )
    return foreign


def matrix_for(model: Any, X: Any) -> Any:
    """X as the model's `predict` takes it: for XGBoost's Booster a DMatrix, and for any other model as it is."""
    if not hasattr(model, "inplace_predict"):
        return X
    import xgboost

    return xgboost.DMatrix(
        X, feature_names=model.feature_names, feature_types=model.feature_types, enable_categorical=True
    )
