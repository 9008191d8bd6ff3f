"""What a fit drew and how it did on its own rows, against the trees' own counts and against scikit-learn."""

import pickle
from functools import partial

import numpy as np
import pytest
import sklearn.ensemble
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_diabetes
from sklearn.metrics import f1_score, log_loss, mean_poisson_deviance, r2_score

import sapwood

X, y = load_diabetes(return_X_y=True)
LABELS = np.array(["low", "mid", "top"])[np.digitize(y, [100, 200])]
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, len(y)) * (np.arange(len(y)) % 9 != 0)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    "forest",
    [
        sapwood.RandomForestClassifier(max_samples=0.3),
        sapwood.RandomForestClassifier(class_weight={"low": 9, "mid": 1, "top": 0.5}),
        sapwood.RandomForestClassifier(class_weight="balanced"),
        sapwood.RandomForestClassifier(class_weight="balanced_subsample"),
        sapwood.ExtraTreesRegressor(),
        sapwood.RandomTreesEmbedding(),
        sapwood.IsolationForest(),
        sapwood.IsolationForest(bootstrap=True, max_samples=0.9),
    ],
    ids=repr,
)
def test_the_samples_fill_the_nodes_as_the_tree_recorded(forest, weights):
    forest = clone(forest).set_params(n_estimators=3).fit(X, LABELS if is_classifier(forest) else y, weights)
    for tree, rows in zip(forest, pickle.loads(pickle.dumps(forest)).estimators_samples_, strict=True):
        assert_array_equal(np.ravel(tree.decision_path(X[np.unique(rows)]).sum(axis=0)), tree.tree_.n_node_samples)
        if getattr(forest, "bootstrap", False) and getattr(forest, "class_weight", None) != "balanced_subsample":
            assert_array_equal(np.ravel(tree.decision_path(X[rows]).sum(axis=0)), tree.tree_.weighted_n_node_samples)


def mean_of_trees_that_left_out(forest, method):
    answers = np.array([getattr(tree, method)(X) for tree in forest], float)
    for own, rows in zip(answers, forest.estimators_samples_, strict=True):
        own[rows] = np.nan
    return np.ma.masked_invalid(answers).mean(axis=0).filled(np.nan)


def test_out_of_bag_classes_and_a_score_of_ones_own():
    def score(truth, predicted):
        return f1_score(truth, predicted, labels=["top"], average="macro")

    with pytest.warns(UserWarning, match=r"every tree drew \d+ of the 442 rows"):
        forest = sapwood.RandomForestClassifier(5, oob_score=score, random_state=0).fit(X, LABELS, WEIGHTS)
    expected = mean_of_trees_that_left_out(forest, "predict_proba")
    assert_allclose(forest.oob_decision_function_, expected, atol=2e-5)
    scored = ~np.isnan(expected[:, 0]) & (WEIGHTS > 0)
    assert forest.oob_score_ == score(LABELS[scored], forest.classes_[expected[scored].argmax(axis=1)])
    assert not hasattr(forest.set_params(oob_score=False).fit(X, LABELS), "oob_decision_function_")


def test_out_of_bag_values_after_a_warm_start():
    targets = np.c_[y, np.sqrt(y)]
    forest = sapwood.RandomForestRegressor(10, max_depth=4, random_state=0, warm_start=True).fit(X, targets)
    forest.set_params(n_estimators=30, random_state=1, max_samples=0.5, oob_score=True).fit(X, targets)
    assert_allclose(forest.oob_prediction_, mean_of_trees_that_left_out(forest, "predict"), rtol=1e-5)
    assert forest.oob_score_ == r2_score(targets, forest.oob_prediction_)
    with pytest.raises(sapwood.Error, match="needs the rows of the earlier fits"):
        forest.set_params(n_estimators=31).fit(X[::-1], targets[::-1])


@pytest.mark.parametrize(
    ("loss", "targets"),
    [
        *[(loss, y + np.random.default_rng(1).random(len(y))) for loss in ("squared_error", "huber")],
        *[(loss, y > 150) for loss in ("log_loss", "exponential")],
        ("log_loss", LABELS),
    ],
)
def test_train_score_is_scikit_learns(loss, targets):
    name = "GradientBoostingRegressor" if targets.dtype == float else "GradientBoostingClassifier"
    options = {"loss": loss, "n_estimators": 5, "max_depth": 2, "min_samples_leaf": 40, "random_state": 0}
    fits = [getattr(library, name)(**options).fit(X, targets, WEIGHTS) for library in (sapwood, sklearn.ensemble)]
    assert_allclose(fits[0].train_score_, fits[1].train_score_, rtol=1e-4)
    assert not hasattr(fits[0], "oob_scores_")


@pytest.mark.parametrize(
    ("loss", "metric"),
    [
        ("absolute_error", lambda predicted: np.abs(y - predicted).mean()),
        ("quantile", lambda predicted: np.maximum(0.9 * (y - predicted), 0.1 * (predicted - y)).mean()),
        ("poisson", lambda predicted: mean_poisson_deviance(y, predicted)),
    ],
)
def test_train_score_of_the_other_losses(loss, metric):
    boost = sapwood.GradientBoostingRegressor(loss=loss, n_estimators=4).fit(X, y)
    assert_allclose(boost.train_score_, list(map(metric, boost.staged_predict(X))), rtol=1e-5)


def test_a_stages_two_losses_make_up_that_of_all_rows():
    boost = sapwood.GradientBoostingClassifier(n_estimators=6, subsample=0.4, random_state=0).fit(X, LABELS)
    part = boost[0][0].tree_.n_node_samples[0] / len(X)
    whole = [log_loss(LABELS, shares) for shares in boost.staged_predict_proba(X)]
    assert_allclose(part * boost.train_score_ + (1 - part) * boost.oob_scores_, whole, rtol=1e-5)
    assert_allclose(boost.oob_improvement_[1:], -np.diff(boost.oob_scores_))
    assert boost.oob_score_ == boost.oob_scores_[-1]


@pytest.mark.parametrize("validation", [{}, {"X_val": X, "y_val": y}])
def test_the_losses_are_of_the_rows_that_each_stage_drew(validation):
    """A squared-error tree records its own rows' residuals, from which their loss after it follows."""
    boost = sapwood.GradientBoostingRegressor(n_estimators=8, subsample=0.5, n_iter_no_change=8, random_state=0)
    boost.fit(X, y, WEIGHTS, **validation)
    for (stage,), loss in zip(boost, boost.train_score_, strict=True):
        tree, leaves = stage.tree_, stage.tree_.children_left < 0
        left = tree.impurity + (0.9 * tree.value.ravel()) ** 2
        assert loss == pytest.approx(np.average(left[leaves], weights=tree.weighted_n_node_samples[leaves]), rel=1e-5)


def test_the_first_improvement_is_over_the_constant():
    boost = sapwood.GradientBoostingRegressor(n_estimators=1, subsample=0.5, random_state=0).fit(X, y)
    root = boost[0][0].tree_
    before_drawn = root.impurity[0] + root.value[0, 0, 0] ** 2
    assert boost.oob_score_ + boost.oob_improvement_[0] == pytest.approx(2 * y.var() - before_drawn, rel=1e-5)


def test_the_losses_outlast_changed_arrays_pickling_and_warm_starts():
    options = {"subsample": 0.5, "random_state": 0, "warm_start": True}
    whole = sapwood.GradientBoostingRegressor(n_estimators=7, **options).fit(X, y, WEIGHTS)
    arrays = [X.astype(np.float32), y.copy(), WEIGHTS.copy()]
    first = sapwood.GradientBoostingRegressor(n_estimators=3, **options).fit(*arrays)
    for array in arrays:
        array[:] = 1
    pickled = pickle.dumps(first)
    assert len(pickled) < len(first.model_.to_bytes()) + 3000
    continued = pickle.loads(pickled).set_params(n_estimators=7).fit(X, y, WEIGHTS)
    for name in ("train_score_", "oob_scores_", "oob_improvement_"):
        assert_allclose(getattr(continued, name), getattr(whole, name), rtol=1e-12)


@pytest.mark.parametrize("kind", [sapwood.RandomForestRegressor, sapwood.GradientBoostingRegressor])
def test_fitting_and_showing_an_ensemble_work_nothing_out(kind, monkeypatch):
    calls = []
    for name in ("Draws", "StageLosses", "trees"):
        monkeypatch.setattr(sapwood._core, name, lambda *_, name=name: calls.append(name))
    fitted = kind(n_estimators=3).fit(X, y)
    assert "estimators_" in dir(fitted)
    assert "estimators_" not in dir(clone(fitted))
    assert "text/html" in fitted._repr_mimebundle_()
    assert not calls


def test_a_monitor_sees_each_stage_and_can_stop():
    seen = []

    def monitor(stage, estimator, arguments):
        seen.append((stage, estimator.train_score_[stage], estimator.estimators_[stage, 2].tree_.node_count))
        assert arguments["X"] is X
        assert len(pickle.loads(pickle.dumps(estimator)).oob_scores_) == stage + 1
        return stage == 3

    boost = sapwood.GradientBoostingClassifier(subsample=0.7, random_state=0)
    stopped, short = boost.fit(X, LABELS, monitor=monitor), clone(boost).set_params(n_estimators=4).fit(X, LABELS)
    assert seen == [(at, short.train_score_[at], short[at][2].tree_.node_count) for at in range(4)]
    assert stopped.model_.strip().to_bytes() == short.model_.strip().to_bytes()
    with pytest.raises(ZeroDivisionError):
        boost.fit(X, y > 150, monitor=lambda stage, *_: 1 / (2 - stage) < 0)
    assert_array_equal(boost.train_score_, short.train_score_)


@pytest.mark.parametrize(
    "boost",
    [
        sapwood.GradientBoostingRegressor(),
        sapwood.GradientBoostingRegressor(l2_regularization=20, max_bins=32, subsample=0.6),
        sapwood.GradientBoostingRegressor(loss="poisson", max_leaf_nodes=12),
        sapwood.GradientBoostingClassifier(),
        sapwood.GradientBoostingClassifier(loss="exponential", l2_regularization=5),
    ],
    ids=repr,
)
def test_boosting_keeps_to_monotonic_constraints(boost):
    targets, method = (y > 150, "decision_function") if is_classifier(boost) else (y, "predict")
    boost = clone(boost).set_params(n_estimators=30, max_depth=4, random_state=0)

    def steps(feature):
        rows = np.repeat(X[:40], 50, axis=0)
        rows[:, feature] = np.tile(np.linspace(-0.12, 0.18, 50), 40)
        return np.diff(getattr(boost, method)(rows).reshape(40, 50))

    free_score = boost.fit(X[::2], targets[::2]).score(X[1::2], targets[1::2])
    assert steps(2).min() < 0 < steps(6).max()
    boost.set_params(monotonic_cst=[0, 0, 1, 0, 0, 0, -1, 0, 0, 0]).fit(X[::2], targets[::2])
    assert steps(2).min() == 0 < steps(2).max()
    assert steps(6).max() == 0 > steps(6).min()
    assert boost.score(X[1::2], targets[1::2]) > free_score - 0.04


def test_an_isolation_tree_keeps_to_its_own_features():
    forest = sapwood.IsolationForest(30, max_features=0.3, max_samples=64, random_state=0).fit(X)
    subsets = forest.estimators_features_
    assert {len(own) for own in subsets} == {3}
    assert len(set(map(tuple, subsets))) > 20
    assert [set(tree.feature) - {-2} <= set(own) for tree, own in zip(forest.model_.trees, subsets, strict=True)] == [
        True
    ] * 30
    paths = np.mean([tree.predict(X[:, own]) for tree, own in zip(forest, subsets, strict=True)], axis=0)
    assert_allclose(-(2.0**-paths), forest.score_samples(X), rtol=1e-5)
    assert (forest.max_samples_, forest[0].max_depth, forest[0].get_depth()) == (64, 6, 6)
    with pytest.warns(UserWarning, match="max_samples is 64, but X has only 20 rows"):
        assert forest.set_params(bootstrap=True).fit(X[:20]).max_samples_ == 20


@pytest.mark.parametrize(
    "forest",
    [sapwood.IsolationForest(contamination=0.1, bootstrap=True, max_features=4), sapwood.RandomTreesEmbedding()],
)
def test_a_warm_start_without_a_target_gives_the_bytes_of_one_run(forest):
    forest = clone(forest).set_params(random_state=0, warm_start=True)
    whole = clone(forest).set_params(n_estimators=9).fit(X)
    for trees in (4, 8, 9):
        forest.set_params(n_estimators=trees).fit(X)
    assert forest.model_.to_bytes() == whole.model_.to_bytes()


@pytest.mark.parametrize("row", [0, 300])
@pytest.mark.parametrize(
    "estimator",
    [
        sapwood.RandomForestRegressor(criterion="poisson"),
        sapwood.GradientBoostingRegressor(loss="poisson"),
        sapwood.BudgetRegressor(fixed={"loss": "poisson"}),
    ],
)
def test_a_negative_count_is_refused_by_its_row(estimator, row):
    for train in (estimator.fit, partial(sapwood.cross_validate, estimator)):
        with pytest.raises(sapwood.Error, match=f"but data row {row + 1} has -2.5$"):
            train(X, np.where(np.arange(len(y)) == row, -2.5, y))
    with pytest.raises(sapwood.Error, match=r"not all 0$"):
        estimator.fit(X, 0 * y)
