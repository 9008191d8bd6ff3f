"""Makes a fitted estimator of scikit-learn's with a model's trees, for the tools that take no other.

scikit-learn has no constructor for that. So its estimator is first fitted to a few made-up rows, which gives it all
that this release keeps, and then gets the model's trees. Last, its answers are compared with the model's.
"""

import ast
import copy
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import sklearn.ensemble
import sklearn.tree
from scipy.special import expit, logit, softmax
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble._iforest import _average_path_length
from sklearn.preprocessing import OneHotEncoder

from . import _core
from ._core import Answer, Error, Link
from ._fitted_tree import FittedTree, added_up, depths_of
from ._notices import warn
from ._tree import Array, Tree

if TYPE_CHECKING:
    from ._model import Model

_NAMES = {
    "tree": "DecisionTree",
    "forest": "RandomForest",
    "extra-trees": "ExtraTrees",
    "boost": "GradientBoosting",
    "adaboost": "AdaBoost",
    "embedding": "RandomTreesEmbedding",
    "isolation": "IsolationForest",
}
#: The parameters that mean the same to both libraries. With monotonic_cst, scikit-learn would refuse missing values.
_SHARED = (
    *("criterion", "splitter", "max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "max_features"),
    *("min_weight_fraction_leaf", "min_impurity_decrease", "ccp_alpha", "bootstrap", "learning_rate", "subsample"),
    "alpha",
)
#: What the fit to made-up rows leaves behind, and the model does not record.
_MADE_UP = ("train_score_", "estimator_errors_", "max_features_", "_n_samples", "_seeds")
_NODE_FIELDS = {"left_child": "children_left", "right_child": "children_right"}
_ROWS_COMPARED = 200
#: Answers that differ by less than this part of the greatest are the same.
_ROUNDING = 1e-3


def _parsed(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize())
    except (ValueError, SyntaxError):
        return text


def _set_shared(estimator: Any, parameters: Mapping[str, str]) -> None:
    names = estimator.get_params(deep=False).keys() & parameters.keys() & set(_SHARED)
    estimator.set_params(**{name: _parsed(parameters[name]) for name in names})


def _drop_made_up(estimator: Any) -> None:
    for name in _MADE_UP:
        vars(estimator).pop(name, None)


def _made_up_fit(estimator: Any, model: "Model") -> Any:
    count = max(len(model.classes), 2)
    X = np.zeros((count, len(model.features)), np.float32)
    X[:, 0] = np.arange(count)
    outputs = len(model._file.description.targets)
    y = (
        np.resize(model.classes, count)
        if len(model.classes)
        else np.full((count, outputs) if outputs > 1 else count, 0.5)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a class for each row
        return estimator.fit(X, y)


def _with_tree(template: Any, tree: FittedTree, value: Array | None = None) -> Any:
    """A copy of a fitted decision tree with these nodes. They go in the way that unpickling takes."""
    make, arguments, state = template.tree_.__reduce__()
    nodes = np.zeros(tree.node_count, state["nodes"].dtype)
    for name in nodes.dtype.names or ():
        nodes[name] = getattr(tree, _NODE_FIELDS.get(name, name), 0)
    values = np.ascontiguousarray(tree.value if value is None else value)
    estimator = copy.copy(template)
    estimator.tree_ = make(*arguments)
    estimator.tree_.__setstate__(
        state | {"max_depth": tree.max_depth, "node_count": tree.node_count, "nodes": nodes, "values": values}
    )
    return estimator


def _with_statistics(tree: Tree) -> Tree:
    """Each leaf stands for one row, as it does in the values of the splits."""
    leaves = added_up(tree, np.ones(tree.node_count))
    return replace(
        tree, impurity=np.full(tree.node_count, np.nan), n_node_samples=leaves, weighted_n_node_samples=leaves
    )


def _has_uneven_votes(model: "Model") -> bool:
    """Leaves of few bits round each class apart, so that some count for more than others in a forest."""
    if _core.link_of(model._file) != Link.share or model.n_trees == 1:
        return False
    totals = np.concatenate(_core.vote_totals(model._file))
    return bool(totals.min() < (1 - _ROUNDING) * totals.max())


def _with_even_votes(tree: Tree, parts: Array) -> Tree:
    """Each leaf's votes are this part of the most that any has. All its classes share the rest, which changes no label.

    Where the most is 15, the votes (7, 5, 0) become (8, 6, 1).
    """
    is_leaf = tree.children_left < 0
    shares = np.zeros_like(tree.value)
    shares[is_leaf] = tree.value[is_leaf] * parts[:, np.newaxis] + (1 - parts[:, np.newaxis]) / shares.shape[1]
    sums = added_up(tree, shares * np.maximum(tree.weighted_n_node_samples[:, np.newaxis], 1e-30))
    return replace(tree, value=sums / sums.sum(axis=1, keepdims=True))


def _trees_of(model: "Model") -> list[FittedTree]:
    trees = model.trees
    if not len(trees[0].impurity):
        if model.kind == "isolation":
            raise Error("scikit-learn's isolation forest needs the nodes' counts of rows, which this model lacks")
        warn(
            "the model has no node statistics, so each leaf counts as one row and impurities are NaN; "
            "give SHAP's TreeExplainer some rows as its data"
        )
        trees = [_with_statistics(tree) for tree in trees]
    if _has_uneven_votes(model):
        totals = _core.vote_totals(model._file)
        most = max(own.max() for own in totals)
        trees = [_with_even_votes(tree, own / most) for tree, own in zip(trees, totals, strict=True)]
    if model.kind == "isolation":
        # Paths count rows, and SHAP's values add up only if the weights do too.
        trees = [replace(tree, weighted_n_node_samples=tree.n_node_samples.astype(float)) for tree in trees]
    if model.kind == "embedding":
        trees = [replace(tree, value=np.zeros((tree.node_count, 1))) for tree in trees]
    classifies = len(model.classes) > 0 and model.kind != "boost"
    return [FittedTree.of(tree, len(model.features), classifies) for tree in trees]


def _unfitted(model: "Model", parameters: Mapping[str, str]) -> Any:
    name = _NAMES[model.kind] + {"classify": "Classifier", "regress": "Regressor", "none": ""}[model.task]
    if model.kind == "tree":
        return getattr(sklearn.tree, name)()
    estimator = getattr(sklearn.ensemble, name)(n_estimators=1, random_state=0)
    if _core.link_of(model._file) == Link.sigmoid_twice:
        estimator.set_params(loss="exponential")
    elif model.task == "regress" and parameters.get("loss", "poisson") != "poisson":
        estimator.set_params(loss=parameters["loss"])
    return estimator


def _fill_boosting(estimator: Any, template: Any, model: "Model", trees: Sequence[FittedTree]) -> None:
    base, link = np.array(_core.base_of(model._file)), _core.link_of(model._file)
    if model.task == "regress":
        estimator.init_.constant_ = base[np.newaxis]
    elif link != Link.sigmoid_twice:  # for which SHAP would take twice the base, unless it is 0
        estimator.init_.class_prior_ = softmax(np.append(0, base) if link == Link.sigmoid else base)
    # The first stage takes whatever part of the base the classes' priors cannot express.
    rest = base - estimator._raw_predict_init(np.zeros((1, len(model.features)), np.float32))[0]
    values = [tree.value + (rest[at] if at < len(base) else 0) for at, tree in enumerate(trees)]
    members = [
        _with_tree(template, tree, value / estimator.learning_rate) for tree, value in zip(trees, values, strict=True)
    ]
    estimator.estimators_ = np.array(members, dtype=object).reshape(-1, len(base))
    estimator.n_estimators_ = len(estimator.estimators_)


def _rows_drawn(tree: Tree) -> int:
    """An isolation tree's draws: its root's rows, or with replacement its weight. A leaf's value tells which."""
    leaf = tree.node_count - 1
    path = depths_of(tree)[leaf] + _average_path_length([tree.n_node_samples[leaf]])[0]
    counts = (int(tree.n_node_samples[0]), round(float(tree.weighted_n_node_samples[0])))
    return min(counts, key=lambda count: abs(tree.value[leaf, 0] * _average_path_length([count])[0] - path))


def _fill_isolation(estimator: Any, model: "Model", trees: Sequence[FittedTree]) -> None:
    estimator.max_samples = estimator.max_samples_ = estimator._max_samples = _rows_drawn(model.trees[0])
    estimator.max_features = 1.0
    estimator.estimators_features_ = [np.arange(len(model.features))] * len(trees)
    estimator.offset_ = -model._file.anomaly_threshold
    # It takes a path's length to be the sum of these two, less 1.
    expected = _average_path_length([estimator.max_samples_])[0]
    estimator._decision_path_lengths = [np.ones(tree.node_count) for tree in trees]
    estimator._average_path_length_per_tree = [tree.value.ravel() * expected for tree in trees]


def _filled(estimator: Any, model: "Model", parameters: Mapping[str, str], trees: Sequence[FittedTree]) -> Any:
    template = estimator if model.kind == "tree" else np.ravel(estimator.estimators_)[0]
    _drop_made_up(estimator)
    _drop_made_up(template)
    _set_shared(template, parameters)
    if model.kind == "tree":
        return _with_tree(template, trees[0])
    _set_shared(
        estimator, {name: text for name, text in parameters.items() if (model.kind, name) != ("boost", "criterion")}
    )
    estimator.n_estimators = model._file.n_stages
    if model.kind == "boost":
        _fill_boosting(estimator, template, model, trees)
        return estimator
    estimator.estimators_ = [_with_tree(template, tree) for tree in trees]
    if model.kind == "adaboost":
        estimator.estimator_weights_ = _core.tree_weights(model._file)
    elif model.kind == "isolation":
        _fill_isolation(estimator, model, trees)
    elif model.kind == "embedding":
        leaves = [np.flatnonzero(tree.children_left < 0) for tree in trees]
        estimator.one_hot_encoder_ = OneHotEncoder(categories=leaves).fit([[own[0] for own in leaves]])
        estimator._n_features_out = model._file.n_columns
    return estimator


def _behind_link(regressor: Any, model: "Model") -> Any:
    """scikit-learn's gradient boosting has no link for counts or shares, but a transformed target does the same."""
    functions = {Link.exp: (np.log, np.exp), Link.logistic: (logit, expit)}
    if (link := _core.link_of(model._file)) not in functions:
        return regressor
    forward, inverse = functions[link]
    wrapper = TransformedTargetRegressor(sklearn.tree.DecisionTreeRegressor(), func=forward, inverse_func=inverse)
    _made_up_fit(wrapper, model).regressor = wrapper.regressor_ = regressor
    return wrapper


def _rows_at_thresholds(trees: Sequence[FittedTree]) -> Array:
    """Each cell is a threshold of its feature, or the next float32."""
    random = np.random.default_rng(0)
    features = np.concatenate([tree.feature for tree in trees])
    thresholds = np.concatenate([tree.threshold for tree in trees]).astype(np.float32)
    usable = np.flatnonzero((features >= 0) & (np.abs(thresholds) < 1e30))
    usable = usable[np.argsort(features[usable], kind="stable")]
    used, starts, counts = np.unique(features[usable], return_index=True, return_counts=True)
    cells = thresholds[usable[starts + (random.random((_ROWS_COMPARED, len(used))) * counts).astype(np.intp)]]
    rows = np.zeros((_ROWS_COMPARED, trees[0].n_features), np.float32)
    rows[:, used] = np.where(random.random(cells.shape) < 0.5, cells, np.nextafter(cells, np.float32(np.inf)))
    return rows


def _agreement(estimator: Any, model: "Model", rows: Array) -> float:
    """The part of the answers that are the same, but for rounding."""
    if model.kind == "embedding":
        return float(np.mean(model._answer(rows, Answer.columns).ravel() == estimator.transform(rows).indices))
    if model.kind == "isolation":
        ours, theirs = model._answer(rows, Answer.scores), -estimator.score_samples(rows)
    elif model.task == "regress":
        ours, theirs = model._answer(rows, Answer.values), estimator.predict(rows)
    elif _core.is_calibrated(model._file) or _has_uneven_votes(model):
        # Only the classes' order is kept. Of those that tie, scikit-learn's rounding may favour any.
        shares = estimator.predict_proba(rows)
        ours = shares[np.arange(len(rows)), model._answer(rows, Answer.probabilities).argmax(axis=1)]
        theirs = shares.max(axis=1)
    else:
        ours, theirs = model._answer(rows, Answer.probabilities), estimator.predict_proba(rows)
    return float(np.isclose(ours, theirs, rtol=0, atol=_ROUNDING * np.abs(ours).max()).mean())


def counterpart_of(
    model: "Model", names: Array | None, parameters: Mapping[str, str], trees: Sequence[FittedTree] | None = None
) -> Any:
    """`names` are the features', if they were given any. `trees` stand for the model's own."""
    if categorical := list(model.categories):
        raise Error(
            f"scikit-learn's trees cannot split a category such as {categorical[0]!r} into subsets; "
            "train on one-hot columns, or draw this model with to_dot or report"
        )
    if model.n_trees == 0 or (model.kind == "boost" and len(model.classes) == 1):
        raise Error("the model is a constant, which scikit-learn's ensembles cannot hold")
    trees = trees or _trees_of(model)
    inner = _filled(_made_up_fit(_unfitted(model, parameters), model), model, parameters, trees)
    estimator = _behind_link(inner, model)
    # Where AdaBoost's trees all but tie, rounding may choose another median.
    if _agreement(estimator, model, _rows_at_thresholds(trees)) < (0.95 if model.kind == "adaboost" else 1):
        raise Error(f"scikit-learn {sklearn.__version__}'s {type(inner).__name__} cannot give this model's answers")
    if _core.is_calibrated(model._file):
        warn("the model's probabilities are calibrated; scikit-learn's estimator gives those from before calibration")
    elif _has_uneven_votes(model):
        warn("the model's leaves have so few bits that scikit-learn's estimator gives slightly other probabilities")
    if _core.has_operating_point(model._file):
        warn("the model has a threshold for alarms; scikit-learn's estimator predicts the most probable class instead")
    if names is not None:
        inner.feature_names_in_ = estimator.feature_names_in_ = np.array(names, dtype=object)
    return estimator
