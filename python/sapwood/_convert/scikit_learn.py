"""Reads scikit-learn's trees, forests, gradient boosting and AdaBoost from their `tree_` arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import dummy, ensemble
from sklearn.base import is_classifier
from sklearn.ensemble._iforest import _average_path_length
from sklearn.tree import BaseDecisionTree

from .._core import Error, Link
from .._table import Table
from .._tree import Tree
from .foreign import Foreign, rounded_down

_BAGGED = {
    "tree": BaseDecisionTree,
    "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
    "extra-trees": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
}


def _tree(estimator: Any, scale: float = 1) -> Tree:
    if not isinstance(estimator, BaseDecisionTree):
        raise Error(f"it is made of {type(estimator).__name__}, not of decision trees")
    arrays = estimator.tree_
    return Tree(
        children_left=arrays.children_left,
        children_right=arrays.children_right,
        feature=arrays.feature,
        threshold=rounded_down(arrays.threshold),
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
    if hasattr(model, "best_estimator_"):
        raise Error("it is a search; convert its best_estimator_")
    if hasattr(model, "steps"):
        raise Error("its other steps are not trees; convert the last, which takes the transformed features")
    raise Error("it is not a decision tree, a forest, gradient boosting or AdaBoost")


def read_scikit_learn(model: Any, _table: Table | None) -> Foreign:
    fields = _fields(model)
    if is_classifier(model):
        fields["classes"] = model.classes_
    return Foreign(n_features=model.n_features_in_, names=getattr(model, "feature_names_in_", None), **fields)
