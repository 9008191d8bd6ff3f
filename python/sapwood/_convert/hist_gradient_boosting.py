"""Reads scikit-learn's HistGradientBoosting models."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier

from .._core import Error, Link
from .._table import Table
from .._tree import Array, Tree
from .categories import encoded_labels, share_numbers
from .foreign import TIE, Foreign

_LINKS = {
    "IdentityLink": Link.identity,
    "LogLink": Link.exp,
    "LogitLink": Link.sigmoid,
    "MultinomialLogit": Link.softmax,
}


def _tree(predictor: Any, features: Array) -> Tree:
    nodes = predictor.nodes
    is_leaf = nodes["is_leaf"] != 0
    categorical = (nodes["is_categorical"] != 0) & ~is_leaf
    categories_left: list[list[int]] = [[] for _ in nodes] if categorical.any() else []
    for node in np.flatnonzero(categorical):
        words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]].astype("<u4")
        categories_left[node] = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little")).tolist()
    return Tree(
        children_left=np.where(is_leaf, -1, nodes["left"].astype(np.int32)),
        children_right=np.where(is_leaf, -1, nodes["right"].astype(np.int32)),
        feature=features[nodes["feature_idx"]],
        threshold=np.where(categorical, np.nan, nodes["num_threshold"]),
        missing_go_to_left=nodes["missing_go_to_left"],
        value=nodes["value"].copy(),
        categories_left=categories_left,
        weighted_n_node_samples=nodes["count"].astype(np.float64),
    )


def read_hist_gradient_boosting(model: Any, _table: Table | None) -> Foreign:
    if (link := _LINKS.get(function := type(model._loss.link).__name__)) is None:
        raise Error(f"its loss {model.loss} ends in the function {function}, which sapwood lacks")
    features, encoding = np.arange(model.n_features_in_), {}
    if model._preprocessor is not None:
        # The model numbers its categories, and moves their columns to the front.
        features = np.argsort(~model.is_categorical_, kind="stable")
        encoding = encoded_labels(model.is_categorical_, model._preprocessor["encoder"])
    trees = [_tree(predictor, features) for stage in model._predictors for predictor in stage]
    return Foreign(
        kind="boost",
        link=link,
        trees=trees,
        n_features=model.n_features_in_,
        base=(np.ravel(model._baseline_prediction) - (TIE if link == Link.sigmoid else 0)).tolist(),
        classes=model.classes_ if is_classifier(model) else np.empty(0),
        names=getattr(model, "feature_names_in_", None),
        labels=share_numbers(trees, [encoding] * len(trees)),
        compares_doubles=True,
    )
