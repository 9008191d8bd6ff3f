"""What the estimators add to scikit-learn's contract, and that their parameters reach the library."""

import faulthandler
import os
import pickle
import signal
import sys
import threading

import numpy as np
import pandas as pd
import pytest
import sklearn.ensemble
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_iris

import sapwood


def bytes_of(estimator, *data, **options):
    return clone(estimator).fit(*data, **options).model_.to_bytes()


def test_a_tree_is_scikit_learns():
    X, y = load_diabetes(return_X_y=True)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours = sapwood.DecisionTreeRegressor(max_depth=4, min_samples_leaf=0.05).fit(X, y, weights)
    theirs = sklearn.tree.DecisionTreeRegressor(max_depth=4, min_samples_leaf=0.05).fit(X, y, weights)
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-6)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-5)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    assert_array_equal(ours.tree_.n_node_samples[ours.apply(X)], theirs.tree_.n_node_samples[theirs.apply(X)])


def test_stages_are_scikit_learns():
    X, y = load_diabetes(return_X_y=True)
    y = np.digitize(y, [100, 200])
    options = {"n_estimators": 6, "max_depth": 2, "min_samples_leaf": 40}
    ours = sapwood.GradientBoostingClassifier(**options).fit(X, y)
    theirs = sklearn.ensemble.GradientBoostingClassifier(**options, random_state=0).fit(X, y)
    for method in ("staged_predict", "staged_predict_proba", "staged_decision_function"):
        assert_allclose(list(getattr(ours, method)(X)), list(getattr(theirs, method)(X)), atol=1e-4)
    assert ours.apply(X).shape == theirs.apply(X).shape


@pytest.mark.parametrize("kind", [sapwood.GradientBoostingRegressor, sapwood.AdaBoostRegressor])
def test_a_stage_is_the_shorter_model(kind):
    X, y = load_diabetes(return_X_y=True)
    long = kind(n_estimators=8, random_state=1).fit(X, y)
    short = kind(n_estimators=3, random_state=1).fit(X, y)
    assert_array_equal(list(long.staged_predict(X))[2], short.predict(X))
    assert list(long.staged_score(X, y))[-1] == long.score(X, y)


@pytest.mark.parametrize("library", [sapwood, sklearn.tree])
def test_adaboost_grows_the_tree_that_it_is_given(library):
    X, y = load_diabetes(return_X_y=True)
    tree = {"max_depth": 2, "min_samples_leaf": 30}
    ours = sapwood.AdaBoostClassifier(library.DecisionTreeClassifier(**tree), n_estimators=4).fit(X, y > 150)
    theirs = sklearn.ensemble.AdaBoostClassifier(sklearn.tree.DecisionTreeClassifier(**tree), n_estimators=4)
    assert_allclose(ours.estimator_weights_, theirs.fit(X, y > 150).estimator_weights_, atol=1e-4)


def test_the_arrays_type_and_strides_change_nothing(satellite):
    X, y = satellite[0].to_numpy(np.float32), satellite[1].to_numpy()
    forest = sapwood.RandomForestClassifier(3, random_state=0)
    expected = bytes_of(forest, X, y)
    records = np.zeros(len(X), [("tag", "u1"), ("row", "f4", X.shape[1])])
    records["row"] = X
    backwards = X[::-1].copy()[::-1]
    forms = [X.astype(kind) for kind in ("u1", "i2", "i8", "f2", "f8", ">f4", object)]
    for form in [*forms, np.asfortranarray(X), backwards, records["row"], X.tolist(), pd.DataFrame(X)]:
        assert bytes_of(forest, form, y) == expected
    assert bytes_of(forest.set_params(n_jobs=2), X, y) == expected


def test_categories_are_split_as_subsets(mixed):
    X, _ = mixed
    y = X["mode"].isin(["z", "b", "a"])
    stump = sapwood.DecisionTreeClassifier(max_depth=1).fit(X, y)
    assert stump.score(X, y) == 1
    assert stump.model_.categories == {"mode": list("abdmxz"), "part": ["10", "1000", "300", "7"]}
    # Categories are known by their names, and one that is new counts as missing.
    reordered = X.assign(mode=X["mode"].cat.reorder_categories(list("mxadbz")))
    assert_array_equal(stump.predict(reordered), y)
    with pytest.warns(UserWarning, match="'new' in column 'mode' was not seen in training"):
        assert_array_equal(stump.predict(X.assign(mode=X["mode"].cat.rename_categories({"x": "new"}))), y)


def test_every_way_to_give_categories_is_the_same(mixed):
    X, y = mixed
    boost = sapwood.GradientBoostingRegressor(n_estimators=5, random_state=0)
    expected = bytes_of(boost, X, y)
    for kind in ("string", object):
        assert bytes_of(boost, X.astype({"mode": kind}), y) == expected
    for declared in (["part"], [3], [False, False, False, True]):
        for kind in (float, "Int64"):
            assert bytes_of(boost.set_params(categorical_features=declared), X.astype({"part": kind}), y) == expected
    from_array = clone(boost).set_params(categorical_features=[1, 3]).fit(X.to_numpy(), y)
    assert_array_equal(from_array.predict(X.to_numpy()), boost.fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["1.5", "2.5", "?"] * 100, r"'a' holds numbers as text, such as '\?'"),
        ([f"k{i}" for i in range(300)], "300 cat"),
        (pd.date_range("2024", periods=300), "'a' holds dates or times"),
    ],
)
def test_a_column_of_neither_numbers_nor_categories_is_refused(column, message):
    with pytest.raises(sapwood.Error, match=message):
        sapwood.DecisionTreeRegressor().fit(pd.DataFrame({"a": column}), np.arange(300))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (sapwood.RandomForestClassifier(max_depth=0), "max_depth must be at least 1"),
        (sapwood.RandomForestClassifier(criterion="ginni"), "criterion: 'ginni' is not one of"),
        (sapwood.RandomForestClassifier(class_weight={5: 2}), "'5' is not one of the classes"),
        (sapwood.RandomForestClassifier(categorical_features=["x"]), "none of X's 4 columns"),
        (sapwood.RandomForestClassifier(n_jobs=0), "n_jobs"),
        (sapwood.RandomForestRegressor(criterion="gini"), "criterion"),
        (sapwood.RandomForestClassifier(max_depth=2.0), "max_depth: '2.0' is not a whole number"),
        (sapwood.RandomForestClassifier(max_depth=-1), "max_depth: '-1' is not a whole number"),
        (sapwood.RandomForestClassifier(class_weight=[1, 2]), "class_weight"),
        (sapwood.RandomForestClassifier(monotonic_cst=[0, 0, "up", 0]), "'up' is not -1, 0 or 1"),
        (sapwood.GradientBoostingRegressor(init="zero"), "only init=None"),
        (sapwood.IsolationForest(max_features=0), "max_features must be at least 1"),
        (sapwood.GradientBoostingRegressor(loss="huber", monotonic_cst=[1, 0, 0, 0]), "any loss but absolute_error"),
        (sapwood.GradientBoostingClassifier(monotonic_cst=[1, 0, 0, 0]), "one output or two classes"),
        (sapwood.ExtraTreesClassifier(oob_score=True), "needs a forest with bootstrap"),
        (sapwood.AdaBoostClassifier(sapwood.RandomForestClassifier()), "must be a DecisionTreeClassifier"),
        (sapwood.AdaBoostClassifier(sapwood.DecisionTreeClassifier(splitter="random")), "splitter does not apply"),
    ],
)
def test_a_bad_parameter_is_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*load_iris(return_X_y=True))


def test_class_weights_and_constraints_reach_the_library():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    labels = np.where(y > 150, "high, or=worse", "low")
    tree = sapwood.DecisionTreeClassifier(max_depth=3, random_state=0)
    by_row = clone(tree).fit(X, labels, np.where(y > 150, 4, 1))
    by_class = tree.set_params(class_weight={"high, or=worse": 4, "low": 1, "absent": 9}).fit(X, labels)
    assert_array_equal(by_class.predict_proba(X), by_row.predict_proba(X))

    sweep = X.iloc[[0] * 50].assign(bmi=np.linspace(-0.1, 0.2, 50))
    for constraint in ({"bmi": 1}, [0, 0, 1] + [0] * 7):
        steps = np.diff(sapwood.RandomForestRegressor(5, monotonic_cst=constraint).fit(X, y).predict(sweep))
        assert steps.min() >= 0 < steps.max()


@pytest.mark.parametrize(
    ("labels", "weights"),
    [
        ([" <=50K", " >50K"], {" >50K": 10}),
        (["k=1,m=1", "k=1,m=2"], {"k=1,m=1": 1, "k=1,m=2": 10}),
        (["", "a=3,"], {"a=3,": 10}),
        ([False, True], {0: 1, 1: 10}),
        ([0, 1], {False: 1, True: 10}),
        ([0.0, 1.0], {np.int64(1): np.float32(10)}),
    ],
)
def test_class_weights_suit_any_label(labels, weights):
    X, y = [[0], [0]], labels
    shares = sapwood.DecisionTreeClassifier(class_weight=weights).fit(X, y).predict_proba(X)[0]
    assert_allclose(shares, [1 / 11, 10 / 11], atol=1e-4)


@pytest.mark.parametrize("kind", [sapwood.RandomForestRegressor, sapwood.GradientBoostingRegressor])
def test_a_warm_start_ends_where_one_run_does(kind):
    X, y = load_diabetes(return_X_y=True)
    warm = kind(n_estimators=4, random_state=3, warm_start=True).fit(X, y)
    warm.set_params(n_estimators=10).fit(X, y)
    assert_array_equal(warm.predict(X), kind(n_estimators=10, random_state=3).fit(X, y).predict(X))
    with pytest.raises(ValueError, match="at least the 10"):
        warm.set_params(n_estimators=9).fit(X, y)


def test_out_of_bag_and_validation_rows(satellite):
    X, y = satellite
    forest = sapwood.RandomForestClassifier(30, oob_score=True, random_state=0).fit(X[::2], y[::2])
    assert forest.oob_score_ == pytest.approx(forest.score(X[1::2], y[1::2]), abs=0.04)

    boost = sapwood.GradientBoostingClassifier(n_estimators=15, n_iter_no_change=2, random_state=0)
    assert boost.fit(X, y, X_val=X, y_val=y).n_estimators_ == 15
    assert boost.fit(X, y, X_val=X, y_val=np.random.default_rng(0).permutation(y)).n_estimators_ < 5


def test_ctrl_c_stops_training_and_keeps_the_earlier_fit(satellite, monkeypatch):
    """Training would take minutes. The signal comes from a Python thread, which needs the GIL."""
    X, y = satellite
    forest = sapwood.RandomForestClassifier(2, max_depth=2, n_jobs=2).fit(X, y)
    before = pickle.dumps(forest)
    fit = sapwood._core.fit

    def interrupted_fit(*arguments):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        return fit(*arguments)

    monkeypatch.setattr(sapwood._core, "fit", interrupted_fit)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(60, exit=True, file=sys.__stderr__)
    with pytest.raises(KeyboardInterrupt):
        forest.set_params(n_estimators=10**7).fit(X.iloc[:, :5], y)
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, previous)
    assert pickle.dumps(forest.set_params(n_estimators=2)) == before
