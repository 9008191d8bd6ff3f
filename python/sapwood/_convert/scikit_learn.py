"""Reads scikit-learn's trees, forests, gradient boosting and AdaBoost from their `tree_` arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import dummy, ensemble
from sklearn.base import is_classifier
from sklearn.ensemble._iforest import _average_path_length
from sklearn.tree import BaseDecisionTree

from .._core import Error, Link
from .._table import MAX_CATEGORIES, Table
from .._tree import Array, Tree
from .categories import encoded_labels, share_numbers
from .foreign import Foreign

_BAGGED = {
    "tree": BaseDecisionTree,
    "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
    "extra-trees": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
}


# scikit-learn's numbers for its two kinds of categorical split.
_BITSET = 1
_HASH = 2


def _hashed_left(seeds: Array) -> Array:
    """For each random split and category number, whether it goes left: the low bit of the lowbias32 hash."""
    bits = seeds[:, np.newaxis] ^ np.arange(MAX_CATEGORIES, dtype=np.uint32)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        bits = (bits ^ bits >> shift) * np.uint32(factor)
    return np.asarray((bits ^ bits >> 16) & 1)


def _categories_left(arrays: Any, categorical: Array) -> list[list[int]]:
    words = np.ascontiguousarray(arrays._left_cat_bitset[categorical], "<u4")
    left = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")
    hashed = arrays.split_kind[categorical] == _HASH
    left[hashed] = _hashed_left(words[hashed, 0])
    counts = arrays._n_categories[arrays.feature[categorical]]
    result: list[list[int]] = [[] for _ in categorical]
    for node, bits, count in zip(np.flatnonzero(categorical), left, counts, strict=True):
        result[node] = np.flatnonzero(bits[:count]).tolist()
    return result


def _tree(estimator: Any, scale: float = 1) -> Tree:
    if not isinstance(estimator, BaseDecisionTree):
        raise Error(f"it is made of {type(estimator).__name__}, not of decision trees")
    arrays = estimator.tree_
    categorical = np.isin(getattr(arrays, "split_kind", 0), (_BITSET, _HASH)) & (arrays.children_left >= 0)
    return Tree(
        children_left=arrays.children_left,
        children_right=arrays.children_right,
        feature=arrays.feature,
        threshold=np.where(categorical, np.nan, arrays.threshold),
        categories_left=_categories_left(arrays, categorical) if categorical.any() else [],
        missing_go_to_left=arrays.missing_go_to_left,
        value=arrays.value.reshape(arrays.node_count, -1) * scale,
        impurity=arrays.impurity,
        n_node_samples=arrays.n_node_samples,
        weighted_n_node_samples=arrays.weighted_n_node_samples,
    )


def _bagged(model: Any, kind: str) -> dict[str, Any]:
    if is_classifier(model) and model.n_outputs_ > 1:
        raise Error("it has several class outputs, and a sapwood classifier has one")
    trees = [_tree(tree) for tree in getattr(model, "estimators_", [model])]
    link = Link.share if is_classifier(model) else Link.mean
    return {"kind": kind, "link": link, "trees": trees, "outputs": model.n_outputs_}


def _gradient_boosting(model: Any) -> dict[str, Any]:
    constant = isinstance(model.init_, str | dummy.DummyRegressor) or (
        isinstance(model.init_, dummy.DummyClassifier) and model.init_.strategy != "stratified"
    )
    if not constant:
        raise Error(f"it starts from the predictions of a {type(model.init_).__name__}, not from a constant")
    link = Link.identity
    if is_classifier(model):
        two_classes = Link.sigmoid_twice if model.loss == "exponential" else Link.sigmoid
        link = two_classes if model.n_classes_ == 2 else Link.softmax
    trees = [_tree(tree, model.learning_rate) for tree in model.estimators_.ravel()]
    base = model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0]
    return {"kind": "boost", "link": link, "trees": trees, "base": base}


def _adaboost(model: Any) -> dict[str, Any]:
    trees = [_tree(tree) for tree in model.estimators_]
    link = Link.samme if is_classifier(model) else Link.median
    return {"kind": "adaboost", "link": link, "trees": trees, "tree_weights": model.estimator_weights_[: len(trees)]}


def _isolation(model: Any) -> dict[str, Any]:
    expected = _average_path_length([model.max_samples_])[0]
    trees = []
    for estimator, features in zip(model.estimators_, model.estimators_features_, strict=True):
        tree = _tree(estimator)
        paths = estimator.tree_.compute_node_depths() - 1 + _average_path_length(tree.n_node_samples)
        # A tree numbers only the features that were drawn for it, unless those were all.
        feature = tree.feature if len(features) == model.n_features_in_ else features[np.maximum(tree.feature, 0)]
        trees.append(replace(tree, feature=feature, value=paths / expected if expected else np.ones(len(paths))))
    return {"kind": "isolation", "link": Link.anomaly, "trees": trees, "outputs": 0, "base": [-np.log2(-model.offset_)]}


def _fields(model: Any) -> dict[str, Any]:
    for kind, types in _BAGGED.items():
        if isinstance(model, types):
            return _bagged(model, kind)
    if isinstance(model, ensemble.GradientBoostingClassifier | ensemble.GradientBoostingRegressor):
        return _gradient_boosting(model)
    if isinstance(model, ensemble.AdaBoostClassifier | ensemble.AdaBoostRegressor):
        return _adaboost(model)
    if isinstance(model, ensemble.IsolationForest):
        return _isolation(model)
    if isinstance(model, ensemble.RandomTreesEmbedding):
        return {"kind": "embedding", "link": Link.one_hot, "trees": list(map(_tree, model.estimators_)), "outputs": 0}
    raise Error("it is not a decision tree, a forest, gradient boosting or AdaBoost")


def _encoding(estimator: Any) -> dict[int, list[Any]]:
    encoder = getattr(estimator, "_categorical_encoder", None)
    return {} if encoder is None else encoded_labels(estimator.is_categorical_, encoder)


def _encodings(model: Any, count: int) -> list[dict[int, list[Any]]]:
    """A forest numbers the categories for all its trees. In AdaBoost each tree does so for itself."""
    if isinstance(model, ensemble.AdaBoostClassifier | ensemble.AdaBoostRegressor):
        return [_encoding(tree) for tree in model.estimators_]
    return [_encoding(model)] * count


def read_scikit_learn(model: Any, _table: Table | None) -> Foreign:
    fields = _fields(model)
    fields["labels"] = share_numbers(fields["trees"], _encodings(model, len(fields["trees"])))
    if is_classifier(model):
        fields["classes"] = model.classes_
    return Foreign(n_features=model.n_features_in_, names=getattr(model, "feature_names_in_", None), **fields)
