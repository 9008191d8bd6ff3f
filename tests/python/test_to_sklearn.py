"""`to_sklearn` gives the model's answers, in an estimator that scikit-learn's tools and SHAP take."""

import pickle

import numpy as np
import pytest
import sklearn.ensemble
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_diabetes

import sapwood

X, y = load_diabetes(return_X_y=True, as_frame=True)
LABELS = np.array(["low", "mid", "top"])[np.digitize(y, [100, 200])]
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, len(y))
GAPPY = X.mask(np.random.default_rng(0).random(X.shape) < 0.1)
METHODS = ("predict", "predict_proba", "decision_function", "score_samples")


def assert_same_answers(ours, theirs, rows, methods=METHODS):
    compared = [method for method in methods if hasattr(theirs, method)]
    assert compared
    for method in compared:
        expected, found = getattr(ours, method)(rows), getattr(theirs, method)(rows)
        if expected.dtype.kind == "f":
            assert_allclose(found, expected, rtol=1e-5, atol=5e-5)
        else:
            assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("estimator", "targets"),
    [
        (sapwood.DecisionTreeClassifier(class_weight="balanced", criterion="entropy"), LABELS),
        (sapwood.ExtraTreeRegressor(), np.c_[y, -y]),
        (sapwood.RandomForestClassifier(5, max_depth=5), LABELS),
        (sapwood.RandomForestClassifier(5, voting="hard", monotonic_cst={"bmi": 1}), y > 150),
        (sapwood.RandomForestRegressor(5), y + 1e9),
        (sapwood.ExtraTreesClassifier(5, min_samples_leaf=5), LABELS),
        (sapwood.ExtraTreesRegressor(5), y),
        (sapwood.GradientBoostingClassifier(n_estimators=5), LABELS),
        (sapwood.GradientBoostingClassifier(n_estimators=5, class_weight={True: 5}), y > 150),
        (sapwood.GradientBoostingClassifier(n_estimators=5, loss="exponential"), y > 200),
        (sapwood.GradientBoostingRegressor(n_estimators=5, loss="quantile", learning_rate=0.5), y),
        (sapwood.GradientBoostingRegressor(n_estimators=5, loss="poisson"), y),
        (sapwood.AdaBoostClassifier(n_estimators=5), LABELS),
        (sapwood.AdaBoostRegressor(n_estimators=5), y),
        (sapwood.IsolationForest(5, contamination=0.1, max_features=4, bootstrap=True), None),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_answers_are_the_same(estimator, targets):
    estimator = clone(estimator).set_params(random_state=0).fit(GAPPY, targets, WEIGHTS)
    # scikit-learn's boosting refuses missing values.
    rows = X if "Boost" in type(estimator).__name__ else GAPPY
    loaded = sapwood.Model.from_bytes(estimator.model_.to_bytes())
    # A row may lie right at an isolation forest's threshold.
    methods = METHODS[1:] if targets is None else METHODS
    for theirs in (estimator.to_sklearn(), pickle.loads(pickle.dumps(loaded.to_sklearn()))):
        assert type(theirs).__module__.startswith("sklearn.")
        assert_same_answers(estimator, theirs, rows, methods)
        if hasattr(theirs, "max_samples_"):
            assert theirs.max_samples_ == 256
        if hasattr(theirs, "feature_importances_"):
            assert_allclose(theirs.feature_importances_, estimator.feature_importances_, atol=1e-5)
        assert not hasattr(theirs, "train_score_")
        assert not hasattr(theirs, "estimators_samples_")


def test_coarse_votes_keep_the_order_of_the_classes():
    forest = sapwood.RandomForestClassifier(9, max_depth=4, leaf_bits=4, random_state=0).fit(X, LABELS)
    with pytest.warns(UserWarning, match="slightly other probabilities"):
        theirs = forest.to_sklearn().predict_proba(X)
    ours = forest.predict_proba(X)
    assert_allclose(theirs.sum(axis=1), 1)
    assert_allclose(theirs, ours, atol=0.05)
    assert_array_equal(np.sign(np.diff(theirs).round(9)), np.sign(np.diff(ours)))


def test_an_embedding_gives_the_same_columns():
    embedding = sapwood.RandomTreesEmbedding(3, random_state=0).fit(GAPPY)
    theirs = embedding.to_sklearn()
    assert_array_equal(theirs.transform(GAPPY).toarray(), embedding.transform(GAPPY).toarray())
    assert_array_equal(theirs.get_feature_names_out(), embedding.get_feature_names_out())


@pytest.mark.parametrize("name", ["DecisionTreeClassifier", "DecisionTreeRegressor"])
def test_the_text_is_that_of_scikit_learns_own_tree(name):
    options = {"max_depth": 3, "min_samples_leaf": 25, "max_features": 1.0}
    ours, theirs = (getattr(library, name)(**options) for library in (sapwood, sklearn.tree))
    for tree in (ours, theirs):
        tree.fit(X, LABELS if is_classifier(tree) else y)
    exported = ours.to_sklearn()
    assert exported.get_params() == theirs.get_params()
    assert sklearn.tree.export_text(exported, show_weights=True) == sklearn.tree.export_text(theirs, show_weights=True)
    boxes = [
        sorted(
            line.partition(" ")[2]
            for line in sklearn.tree.export_graphviz(tree, precision=1).splitlines()
            if "[label=" in line
        )
        for tree in (exported, theirs)
    ]
    assert boxes[0] == boxes[1]
    assert len(boxes[0]) == theirs.tree_.node_count


def test_a_forests_tree_keeps_its_node_numbers_and_criterion():
    forest = sapwood.RandomForestClassifier(3, criterion="entropy", random_state=0).fit(X.to_numpy(), LABELS)
    for tree in (forest[1].to_sklearn(), forest.to_sklearn()[1]):
        assert_array_equal(tree.apply(X.to_numpy()), forest.apply(X.to_numpy())[:, 1])
        assert "entropy = " in sklearn.tree.export_graphviz(tree)


@pytest.mark.filterwarnings(
    "ignore:the model has no node statistics", "ignore:the model's probabilities are calibrated"
)
@pytest.mark.parametrize("kind", ["tree", "forest", "boost", "adaboost"])
def test_a_budgeted_model_keeps_its_labels(kind):
    fixed = {} if kind == "tree" else {"n_estimators": 5}
    search = sapwood.BudgetClassifier(900, kind=kind, fixed=fixed).fit(X[:150], y[:150] > 150)
    assert_same_answers(search, search.to_sklearn(), X, ["predict"])


def test_models_without_statistics():
    stripped = sapwood.RandomForestRegressor(3, max_depth=4).fit(X, y).model_.strip()
    converted = sapwood.convert(sklearn.ensemble.HistGradientBoostingClassifier(max_iter=3).fit(X, LABELS), X)
    for model, rows in ((stripped, X.to_numpy()), (converted, X)):
        with pytest.warns(UserWarning, match="each leaf counts as one row"):
            theirs = model.to_sklearn()
        assert_same_answers(model, theirs, rows)
        tree = np.ravel(theirs.estimators_)[0].tree_
        assert tree.weighted_n_node_samples[0] == tree.n_leaves


def test_what_cannot_be_expressed_is_refused(mixed):
    with pytest.raises(sapwood.Error, match="cannot split a category such as 'mode'"):
        sapwood.DecisionTreeRegressor().fit(*mixed).to_sklearn()
    with pytest.raises(sapwood.Error, match="is a constant"):
        sapwood.GradientBoostingClassifier().fit(X, np.zeros(len(X))).to_sklearn()
    # Its columns follow the node numbers that it had, and conversion has changed those.
    converted = sapwood.convert(sklearn.ensemble.RandomTreesEmbedding(3, random_state=0).fit(X))
    with pytest.raises(sapwood.Error, match="cannot give this model's answers"):
        converted.to_sklearn()
