"""Where no tie between cuts matters, a model gives scikit-learn's answers, to the precision of its leaves.

Ties make scikit-learn disagree with itself, so each test first checks that several of its seeds agree.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import is_classifier
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.metrics import accuracy_score, r2_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

ROWS = 400


def table(classes=0, features=4, outputs=1, missing=False, weighted=True):
    """Training rows, their targets and weights, and other rows to predict for. Fractional weights make ties rare."""
    random = np.random.default_rng(0)
    x = random.random((ROWS + 200, features), dtype=np.float32)
    signal = np.sin(4 * x[:ROWS, 0]) + x[:ROWS, 1:].sum(axis=1) * x[:ROWS, -1]
    y = np.column_stack([2 + signal ** (i + 1) + random.normal(0, 0.25, ROWS) for i in range(outputs)]).squeeze()
    if classes:
        y = np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1] ** 1.5))
    if missing:
        x[random.random(x.shape) < 0.1] = np.nan
    return x[:ROWS], y, random.uniform(0.2, 2, ROWS) if weighted else None, x[ROWS:]


def answers(estimator, x):
    return estimator.predict_proba(x) if is_classifier(estimator) else estimator.predict(x)


def compare(train, estimator_class, data, **parameters):
    """Checks predictions and importances, and returns both models."""
    x, y, weights, unseen = data
    rows = np.vstack([x, unseen])
    theirs, *others = (estimator_class(random_state=seed, **parameters).fit(x, y, weights) for seed in range(3))
    for other in others:
        assert_allclose(answers(other, rows), answers(theirs, rows), atol=1e-9, err_msg="the data has a tie")
    if "monotonic_cst" in parameters:
        parameters["monotonic_cst"] = ",".join(f"x{i}={s}" for i, s in enumerate(parameters["monotonic_cst"]) if s)
    ours = train(theirs, x, y, weights, **parameters)
    assert_allclose(ours.answers(rows), answers(theirs, rows), rtol=1e-5, atol=1e-4 if is_classifier(theirs) else 0)
    assert_allclose(ours.inspect()["feature_importances"], theirs.feature_importances_, atol=1e-4)
    return ours, theirs


def compare_stages(ours, theirs, data):
    x, y, _, unseen = data
    classifies = is_classifier(theirs)
    staged = list(theirs.staged_predict_proba(unseen) if classifies else theirs.staged_predict(unseen))
    for stages in (1, 2, len(staged) // 2):
        assert_allclose(ours.answers(unseen, "--stages", stages), staged[stages - 1], atol=1e-4)
    metric, key = (accuracy_score, "staged_accuracy") if classifies else (r2_score, "staged_r2")
    expected = [metric(y, predicted) for predicted in theirs.staged_predict(x)]
    assert_allclose(ours.evaluate(x, y, "--staged")[key], expected, atol=1e-5)
    if classifies:
        assert_allclose(ours.predict(unseen, "--scores"), theirs.decision_function(unseen), atol=2e-4)


def compare_nodes(ours, theirs):
    """Walks both trees together, since their nodes are numbered differently."""
    tree = ours.inspect()["trees"][0]
    pairs = [(0, 0)]
    for our, their in pairs:
        assert tree["feature"][our] == theirs.tree_.feature[their]
        if tree["children_left"][our] >= 0:
            assert tree["missing_go_to_left"][our] == theirs.tree_.missing_go_to_left[their]
            pairs += [
                (tree[side][our], getattr(theirs.tree_, side)[their]) for side in ("children_left", "children_right")
            ]
    our, their = np.transpose(pairs)
    assert len(pairs) > 6
    for name in ("impurity", "n_node_samples", "weighted_n_node_samples"):
        assert_allclose(np.array(tree[name])[our], getattr(theirs.tree_, name)[their], rtol=1e-5, atol=1e-7)


GROWTH = [
    ({"min_samples_leaf": 25}, True),
    ({"min_samples_leaf": 0.051, "max_leaf_nodes": 9}, False),
    ({"min_samples_split": 0.25, "min_weight_fraction_leaf": 0.04}, True),
    ({"min_samples_leaf": 12, "min_impurity_decrease": 0.004}, False),
    ({"min_samples_leaf": 12, "ccp_alpha": 0.004}, True),
]


@pytest.mark.parametrize(("growth", "missing"), GROWTH, ids=str)
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error", "poisson"])
def test_tree(train, criterion, growth, missing):
    classifies = criterion in ("gini", "entropy")
    data = table(classes=3 if classifies else 0, missing=missing)
    estimator = DecisionTreeClassifier if classifies else DecisionTreeRegressor
    compare_nodes(*compare(train, estimator, data, criterion=criterion, **growth))


@pytest.mark.parametrize("criterion", ["squared_error", "poisson"])
def test_tree_with_several_outputs(train, criterion):
    compare_nodes(*compare(train, DecisionTreeRegressor, table(outputs=3), criterion=criterion, min_samples_leaf=20))


def test_full_tree_on_one_feature(train):
    compare(train, DecisionTreeRegressor, table(features=1, weighted=False))
    compare(train, DecisionTreeClassifier, table(classes=4, features=1, weighted=False))


def test_balanced_classes(train):
    compare_nodes(*compare(train, DecisionTreeClassifier, table(classes=3), class_weight="balanced", max_depth=3))


@pytest.mark.parametrize(("estimator", "classes"), [(DecisionTreeRegressor, 0), (DecisionTreeClassifier, 2)])
def test_monotonic_constraints(train, estimator, classes):
    compare(train, estimator, table(classes), monotonic_cst=[-1, 1, 0, 1], min_samples_leaf=20)


def test_every_step_of_the_pruning_path(train):
    x, y, weights, _ = table()
    path = DecisionTreeRegressor(min_samples_leaf=20).cost_complexity_pruning_path(x, y, weights).ccp_alphas
    for alpha in [*(path[:-1] + path[1:]) / 2, 2 * path[-1]]:
        compare(train, DecisionTreeRegressor, table(), min_samples_leaf=20, ccp_alpha=alpha)


@pytest.mark.parametrize(
    ("loss", "classes", "weighted"),
    [
        ("squared_error", 0, False),
        ("squared_error", 0, True),
        ("huber", 0, False),
        ("huber", 0, True),
        ("log_loss", 2, True),
        ("log_loss", 4, True),
        ("exponential", 2, True),
    ],
)
def test_boosting(train, loss, classes, weighted):
    data = table(classes, weighted=weighted)
    estimator = GradientBoostingClassifier if classes else GradientBoostingRegressor
    compare_stages(*compare(train, estimator, data, loss=loss, n_estimators=12, min_samples_leaf=30), data)


@pytest.mark.parametrize("parameters", [{"loss": "absolute_error"}, {"loss": "quantile", "alpha": 0.75}], ids=str)
def test_boosting_on_signs(train, parameters):
    # Without weights the first score lies between two targets. With them one residual is 0, and there we differ.
    # An alpha that is exact in binary keeps scikit-learn's rounding from splitting a node of equal gradients.
    data = table(features=1, weighted=False)
    models = compare(train, GradientBoostingRegressor, data, n_estimators=12, max_depth=2, **parameters)
    compare_stages(*models, data)


@pytest.mark.parametrize(("classes", "learning_rate"), [(2, 1), (4, 0.5)])
def test_adaboost(train, classes, learning_rate):
    data = table(classes)
    ours, theirs = compare(train, AdaBoostClassifier, data, n_estimators=12, learning_rate=learning_rate)
    compare_stages(ours, theirs, data)
    assert_allclose([tree["weight"] for tree in ours.inspect()["trees"]], theirs.estimator_weights_, atol=1e-4)
