"""Reads XGBoost's Booster and its scikit-learn estimators."""

import json
from itertools import pairwise
from typing import Any

import numpy as np

from .._core import Error
from .._table import Table
from .foreign import Foreign
from .treelite_form import read_treelite


def _labels(encoding: dict[str, Any], given: list[Any]) -> list[Any]:
    """A column's categories: numbers as they are, and texts as one run of bytes with offsets."""
    values = encoding["values"]
    if "offsets" not in encoding:
        return list(values)
    text = bytes(value % 256 for value in values)
    if text.isascii():
        return [text[start:end].decode() for start, end in pairwise(encoding["offsets"])]
    # XGBoost counts these offsets in characters, and cuts the bytes off there.
    if len(given) + 1 == len(encoding["offsets"]) and "".join(map(str, given)).encode().startswith(text):
        return given
    raise Error("it does not keep category names whole unless they are ASCII; pass the training data frame as X")


def _booster(model: Any) -> Any:
    """The trees that the model's own `predict` uses."""
    if not hasattr(model, "get_booster"):
        return model
    if model.missing is not None and not np.isnan(model.missing):
        raise Error(f"it takes {model.missing} for a missing value, and sapwood only NaN")
    if callable(model.objective):
        raise Error("its objective is a Python function")
    best = getattr(model, "best_iteration", None)
    return model.get_booster() if best is None else model.get_booster()[: best + 1]


def read_xgboost(model: Any, table: Table | None) -> Foreign:
    booster = _booster(model)
    document = json.loads(booster.save_raw("json"))
    learner = document["learner"]
    trees = learner["gradient_booster"]
    if trees["name"] == "gblinear":
        raise Error("it is a linear model (gblinear)")
    # Treelite refuses a model that names its categories, so it gets the trees without the names.
    encodings = trees.get("gbtree", trees)["model"].pop("cats", {}).get("enc", [])
    objective = learner["objective"]
    if objective["name"] == "multi:softmax":
        objective["name"] = "multi:softprob"
    text = json.dumps(document, separators=(",", ":"))
    foreign = read_treelite(lambda treelite: treelite.frontend.from_xgboost_json(text), model, objective["name"])
    foreign.names = booster.feature_names
    given = {} if table is None else table.typed_categories()
    stored = {feature: _labels(encoding, given.get(feature, [])) for feature, encoding in enumerate(encodings)}
    foreign.labels = {feature: labels for feature, labels in (stored or given).items() if labels}
    return foreign
