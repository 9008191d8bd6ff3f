"""`tree_`, paths and pruning, and the trees that ensembles hand out, against scikit-learn and against plain walks."""

import pickle

import numpy as np
import pytest
import sklearn.ensemble
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_diabetes

import sapwood

X, y = load_diabetes(return_X_y=True)
LABELS = np.array(["low", "mid", "top"])[np.digitize(y, [100, 200])]
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, len(y))


def targets_for(estimator):
    return LABELS if is_classifier(estimator) else y


def preorder(tree, node=0):
    children = (tree.children_left[node], tree.children_right[node])
    return [node] if children[0] < 0 else [node, *preorder(tree, children[0]), *preorder(tree, children[1])]


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("DecisionTreeClassifier", LABELS),
        ("DecisionTreeRegressor", y),
        ("DecisionTreeRegressor", np.c_[y, X[:, 2] * y]),
    ],
)
def test_the_tree_and_its_paths_are_scikit_learns(name, targets):
    options = {"max_depth": 3, "min_samples_leaf": 25, "random_state": 0}
    ours, theirs = (getattr(library, name)(**options).fit(X, targets) for library in (sapwood, sklearn.tree))
    tree, expected, order = ours.tree_, theirs.tree_, preorder(ours.tree_)
    for size in ("node_count", "capacity", "max_depth", "n_leaves", "n_features", "n_outputs", "max_n_classes"):
        assert getattr(tree, size) == getattr(expected, size)
    assert_array_equal(tree.n_classes, expected.n_classes)
    assert ours.max_features_ == theirs.max_features_
    assert_allclose(tree.value[order], expected.value, rtol=1e-12 if is_classifier(ours) else 1e-5)
    assert_array_equal(tree.compute_node_depths()[order], expected.compute_node_depths())
    for normalize in (True, False):
        assert_allclose(*(each.compute_feature_importances(normalize) for each in (tree, expected)), rtol=1e-4)
    assert_allclose(tree.predict(X), expected.predict(X.astype(np.float32)), rtol=1e-6)
    assert_array_equal(ours.decision_path(X).toarray()[:, order], theirs.decision_path(X).toarray())
    with pytest.raises(ValueError, match="read-only"):
        tree.threshold[0] = 0


def test_the_arrays_walk_categories_and_gaps_as_the_model_does(mixed):
    frame, wear = mixed
    fitted = sapwood.DecisionTreeRegressor(max_depth=7, random_state=0).fit(frame, wear)
    rows = fitted.model_._rows(frame)
    rows[:6, 1] = [0.5, -1, 256, 200, np.inf, -0.0]
    leaves = fitted.model_._answer(rows, sapwood._core.Answer.leaves)[:, 0]
    assert_array_equal(fitted.tree_.apply(rows), leaves)
    assert_array_equal(np.ravel(fitted.decision_path(frame).sum(axis=0)), fitted.tree_.n_node_samples)


def leaves_impurity(tree):
    leaves = tree.children_left < 0
    return (tree.impurity * tree.weighted_n_node_samples)[leaves].sum() / tree.weighted_n_node_samples[0]


def test_the_pruning_path_is_scikit_learns():
    trees = (library.DecisionTreeRegressor(min_samples_leaf=20, ccp_alpha=50) for library in (sapwood, sklearn.tree))
    ours, theirs = (tree.cost_complexity_pruning_path(X, y, WEIGHTS) for tree in trees)
    assert_allclose(ours.ccp_alphas, theirs.ccp_alphas, rtol=1e-4)
    assert_allclose(ours.impurities, theirs.impurities, rtol=1e-6)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error", "absolute_error", "poisson"])
def test_each_alpha_of_the_path_prunes_to_its_impurity(criterion, weights):
    kind = sapwood.ExtraTreeClassifier if criterion in ("gini", "entropy") else sapwood.DecisionTreeRegressor
    tree = kind(criterion=criterion, max_depth=5, random_state=1)
    alphas, impurities = tree.cost_complexity_pruning_path(X, targets_for(tree), weights).values()
    # Of steps that tie, the last counts.
    for step in np.flatnonzero(np.diff(alphas, append=np.inf) > 1e-5 * impurities[-1]):
        pruned = tree.set_params(ccp_alpha=alphas[step]).fit(X, targets_for(tree), weights)
        assert leaves_impurity(pruned.tree_) == pytest.approx(impurities[step], rel=1e-5)
    assert pruned.get_n_leaves() == 1


@pytest.mark.parametrize("kind", [sapwood.RandomForestClassifier, sapwood.ExtraTreesRegressor])
def test_a_forest_is_the_mean_of_its_trees(kind, mixed):
    frame, wear = mixed
    forest = kind(4, max_depth=5, random_state=0)
    method = "predict_proba" if is_classifier(forest) else "predict"
    forest.fit(frame, np.where(wear > wear.median(), "worn", "good") if is_classifier(forest) else wear)
    size = len(pickle.dumps(forest))
    for each in (forest, pickle.loads(pickle.dumps(forest))):
        assert list(each) == each.estimators_ == [each[at] for at in range(len(each))]
        trees = pickle.loads(pickle.dumps(each.estimators_))
        mean = np.mean([getattr(tree, method)(frame) for tree in trees], axis=0)
        assert_allclose(mean, getattr(forest, method)(frame), rtol=1e-6, atol=2e-5)
        assert_array_equal(np.transpose([tree.apply(frame) for tree in trees]), forest.apply(frame))
    assert len(pickle.dumps(forest)) == size
    paths, starts = forest.decision_path(frame)
    assert_array_equal(paths[:, starts[2] : starts[3]].toarray(), forest[2].decision_path(frame).toarray())
    assert clone(forest)
    assert not hasattr(clone(forest), "estimators_")


@pytest.mark.parametrize("kind", [sapwood.RandomForestClassifier, sapwood.ExtraTreesRegressor])
def test_a_tree_grows_again_from_its_seed_and_its_rows(kind):
    forest = kind(2, bootstrap=True, max_features=3, max_depth=4, first_tree=5, random_state=None, warm_start=True)
    targets = targets_for(forest)
    forest.fit(X, targets).set_params(n_estimators=3, max_depth=2).fit(X, targets, WEIGHTS)
    assert [tree.max_depth for tree in forest] == [4, 4, 2]
    for tree, rows in zip(forest, forest.estimators_samples_, strict=True):
        again = clone(tree).fit(X, targets, np.bincount(rows, minlength=len(X)))
        assert_array_equal(again.tree_.threshold[preorder(again.tree_)], tree.tree_.threshold[preorder(tree.tree_)])
    assert forest[0].fit(X[:, :4], targets).tree_.n_features == 4


def test_boosting_adds_up_its_trees():
    boost = sapwood.GradientBoostingClassifier(n_estimators=3, learning_rate=0.3, warm_start=True).fit(X, LABELS)
    before = boost.decision_function(X)
    boost.set_params(n_estimators=5, learning_rate=0.05).fit(X, LABELS)
    assert boost.estimators_.shape == (len(boost), boost.n_trees_per_iteration_) == (5, 3)
    added = np.sum([[tree.predict(X) for tree in stage] for stage in boost[3:]], axis=0).T
    assert_allclose(before + 0.05 * added, boost.decision_function(X), atol=1e-5)


def test_adaboost_is_the_vote_of_its_trees():
    boost = sapwood.AdaBoostClassifier(n_estimators=7).fit(X, LABELS)
    votes = [tree.predict(X)[:, np.newaxis] == boost.classes_ for tree in boost]
    assert_array_equal(
        boost.classes_[np.tensordot(boost.estimator_weights_, votes, 1).argmax(axis=1)], boost.predict(X)
    )
    assert boost.estimator_.max_depth == boost[0].get_depth() == 1


def test_an_embeddings_trees_give_its_columns():
    embedding = sapwood.RandomTreesEmbedding(2, random_state=0).fit(X)
    columns = embedding.transform(X).indices.reshape(-1, 2)
    assert_array_equal(columns[:, 1], embedding[0].get_n_leaves() + embedding[1].predict(X))


def test_every_parameter_and_fitted_attribute_is_documented():
    for name in sapwood.__all__:
        if hasattr(sklearn.tree, name) or hasattr(sklearn.ensemble, name):
            estimator = getattr(sapwood, name)()
            if "oob_score" in estimator.get_params():
                estimator.set_params(oob_score=True, bootstrap=True)
            estimator.fit(X[:40], targets_for(estimator)[:40])
            held = [key for key in dir(estimator) if key.endswith("_") and not key.startswith("_")]
            assert not [key for key in [*estimator.get_params(), *held] if f"\n{key} : " not in estimator.__doc__]
