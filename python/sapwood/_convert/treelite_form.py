"""Reads a boosted model from Treelite, which in turn reads XGBoost and LightGBM."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import Error, Link
from .._table import MAX_CATEGORIES
from .._tree import Array, Tree
from .foreign import TIE, Foreign
from .nodes import step_down

# Treelite's numbers for a kind of node and a comparison.
_CATEGORICAL = 2
_LESS = 2

_LINKS = {"identity": Link.identity, "exponential": Link.exp, "sigmoid": Link.sigmoid, "softmax": Link.softmax}
#: The objectives whose sigmoid is a value, and not the probability of a class.
_FRACTIONS = ("reg:logistic", "cross_entropy")


def _categories_left(field: Callable[[str], Array], categorical: Array) -> list[list[int]]:
    listed, starts, ends = (field(f"category_list{part}") for part in ("", "_begin", "_end"))
    goes_right = field("category_list_right_child")
    result: list[list[int]] = [[] for _ in categorical]
    for node in np.flatnonzero(categorical):
        numbers = set(listed[starts[node] : ends[node]].tolist())
        # A number that is too large stays in the list, to be refused.
        result[node] = sorted(numbers ^ set(range(MAX_CATEGORIES)) if goes_right[node] else numbers)
    return result


def _tree(field: Callable[[str], Array], scale: float) -> Tree:
    threshold = field("threshold").astype(np.float64)
    categorical = field("node_type") == _CATEGORICAL
    # For float32s, x < t means x <= the one before t. Nothing is before -inf, so there x <= inf and the sides swap.
    less = (field("cmp") == _LESS) & ~categorical
    swapped = less & (threshold == -np.inf)
    threshold = np.select([categorical, swapped, less], [np.nan, np.inf, step_down(threshold)], threshold)
    counts = field("data_count")
    return Tree(
        children_left=np.where(swapped, field("cright"), field("cleft")),
        children_right=np.where(swapped, field("cleft"), field("cright")),
        feature=field("split_index").copy(),
        threshold=threshold,
        missing_go_to_left=(field("default_left") != 0) != swapped,
        value=field("leaf_value").astype(np.float64) * scale,
        categories_left=_categories_left(field, categorical) if categorical.any() else [],
        weighted_n_node_samples=(counts if len(counts) else field("sum_hess")).astype(np.float64),
    )


def _link(header: Callable[[str], Any], objective: str) -> Link:
    if header("num_target")[0] > 1 or header("leaf_vector_shape").max() > 1:
        raise Error("it has several outputs or vector leaves, and a boosted tree here adds to one sum")
    link = _LINKS.get(header("postprocessor"))
    if link is None:
        raise Error(f"its objective {objective} ends in the function {header('postprocessor')}, which sapwood lacks")
    return link


def read_treelite(load: Callable[[Any], Any], source: Any, objective: str) -> Foreign:
    """`load(treelite)` gives Treelite's model. Labels come from `source` if it has scikit-learn's interface."""
    import treelite

    try:
        model = load(treelite)
    except treelite.TreeliteError as error:
        raise Error(f"Treelite cannot read it: {error}") from None
    header = model.get_header_accessor().get_field
    link = _link(header, objective)
    sums = int(header("num_class")[0])
    slope = float(header("sigmoid_alpha")[0]) if link == Link.sigmoid else 1
    if link == Link.sigmoid and (
        not hasattr(source, "classes_") if hasattr(source, "fit") else objective in _FRACTIONS
    ):
        link = Link.logistic
    classifies = link in (Link.sigmoid, Link.softmax)
    classes = np.arange(max(sums, 2) if classifies else 0)
    if hasattr(source, "fit"):
        if hasattr(source, "classes_") != classifies:
            raise Error(f"its objective {objective} is not one of sapwood's for a model of that task")
        classes = np.asarray(getattr(source, "classes_", classes))
        if len(classes) == 1:
            raise Error("it was trained on one class only")

    scale = slope * (sums / model.num_tree if header("average_tree_output")[0] else 1)
    base = header("base_scores").astype(np.float64) * slope
    if link == Link.sigmoid:
        base -= TIE
    # The classes take turns, also where the library grows several trees for each in one round.
    order = np.argsort(header("class_id"), kind="stable").reshape(sums, -1).T.ravel()
    trees = [_tree(model.get_tree_accessor(int(at)).get_field, scale) for at in order]
    return Foreign(
        kind="boost",
        link=link,
        trees=trees,
        n_features=model.num_feature,
        base=base.tolist(),
        classes=classes,
        same_scores=False,
    )
