"""`convert` gives the source's answers or refuses, also where a model is easy to misread."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from same_answers import FEW, HIST, LGB, assert_same_answers, keeps_categories
from sklearn import ensemble, tree
from sklearn.base import clone
from sklearn.datasets import load_diabetes

import sapwood
from sapwood._convert import foreign, nodes, probes

pytestmark = pytest.mark.filterwarnings(
    "ignore:X does not have valid feature names", "ignore:the model was trained on float64"
)

COMPARE_DOUBLES = [
    lightgbm.LGBMClassifier(**LGB | {"n_estimators": 30}),
    ensemble.HistGradientBoostingClassifier(**HIST | {"max_iter": 30}),
]


@pytest.mark.parametrize("source", COMPARE_DOUBLES)
@pytest.mark.parametrize(("first", "step"), [(48.1, 4e-6), (8388600, 1), (16777218, 2)])
def test_neighbouring_float32s_stay_apart(source, first, step):
    X = (first + np.random.default_rng(0).integers(40, size=(800, 1)) * step).astype(np.float32)
    source.fit(X, y := np.unique(X, return_inverse=True)[1].ravel() // 3 % 2)
    assert_array_equal(sapwood.convert(source).predict(X), y)


@pytest.mark.parametrize("source", COMPARE_DOUBLES)
def test_infinities_and_values_beside_zero_keep_their_side(source):
    X = np.resize([-np.inf, -1, 0, 1, np.inf, np.nan], (300, 1))
    model = sapwood.convert(source.fit(X, np.arange(300) % 6 // 2 + np.isnan(X[:, 0])), X)
    assert_same_answers(model, source, np.vstack([X, np.float32([[1e-35], [-1e-35], [3e38], [-3e38]])]))


@pytest.mark.parametrize("source", COMPARE_DOUBLES)
def test_doubles_that_float32_merges_are_refused_by_name(source):
    rows = np.arange(600)
    times = pd.DataFrame({"noise": rows % 2, "time": 1.7e9 + rows})
    source.fit(times, rows // 20 % 2)
    for X in (times, None):
        with pytest.raises(sapwood.Error, match="column 'time' that are the same in float32"):
            sapwood.convert(source, X)
    # Hours whose sines should be equal differ in their last bits, and the trees make use of that.
    sines = pd.DataFrame({"sine": np.sin(2 * np.pi * (rows % 24) / 24)})
    with pytest.raises(sapwood.Error, match="column 'sine' that are the same in float32"):
        sapwood.convert(source.fit(sines, np.isin(rows % 24, [8, 12, 14])), sines)


@pytest.mark.filterwarnings("error:the model was trained on float64")
@pytest.mark.parametrize("source", COMPARE_DOUBLES)
def test_only_a_model_of_doubles_asks_for_its_rows(source):
    X, y = load_diabetes(return_X_y=True)
    with pytest.warns(UserWarning, match="pass the training data as X"):
        sapwood.convert(source.fit(X, y > 150))
    for narrow in (X.astype(np.float32), (X * 1000).round()):
        assert_same_answers(sapwood.convert(source.fit(narrow, y > 150)), source, narrow)


def test_a_threshold_suits_the_rows_that_come_to_it():
    """Both doubles round to the float32 above the threshold, but the greater never comes to that split."""
    X = np.repeat([[0, 0.2], [0, 0.4], [1, 0.2], [1, 0.4]], 20, axis=0)
    source = ensemble.HistGradientBoostingRegressor(**HIST).fit(X, np.repeat([0, 1, 9, 9], 20))
    rows = np.array([[0, 0.3], [1, 0.3 + 1e-9]])
    assert_same_answers(sapwood.convert(source, rows), source, rows)


class Cautious(ensemble.RandomForestClassifier):
    def predict(self, X):
        return self.classes_[(self.predict_proba(X)[:, 1] > 0.8).astype(int)]


class Logarithmic(xgboost.XGBRegressor):
    def predict(self, X, **options):
        return np.log1p(np.abs(super().predict(X, **options)))


@pytest.mark.parametrize(("source", "answers"), [(Cautious(**FEW), "labels"), (Logarithmic(**FEW), "values")])
def test_an_overridden_method_is_refused(source, answers):
    X, y = load_diabetes(return_X_y=True)
    with pytest.raises(sapwood.Error, match=f"the {answers} differ on .* may override a method"):
        sapwood.convert(source.fit(X, y > 150))


@pytest.mark.parametrize("fault", ["threshold", "missing_go_to_left", "value"])
@pytest.mark.parametrize("source", [ensemble.RandomForestRegressor(**FEW), xgboost.XGBRegressor(**FEW)])
def test_one_misread_node_is_found(source, fault, monkeypatch):
    assemble = foreign.Foreign.assemble

    def misassemble(self, inputs, trees):
        last = trees[-1]
        split = np.flatnonzero(last.children_left >= 0)[-1]
        if fault == "threshold":
            last.threshold[split] = nodes.step_up(last.threshold[split])
        elif fault == "value":
            last.value[last.children_left[split]] += 0.5
        else:
            last.missing_go_to_left[split] ^= 1
        return assemble(self, inputs, trees)

    monkeypatch.setattr(foreign.Foreign, "assemble", misassemble)
    with pytest.raises(sapwood.Error, match="the values differ on"):
        sapwood.convert(source.fit(*load_diabetes(return_X_y=True)))


def test_probes_reach_every_leaf(mixed, monkeypatch):
    made = []
    monkeypatch.setattr("sapwood._convert.proof.Probes", lambda *a: made.append(probes.Probes(*a)) or made[-1])
    model = sapwood.convert(lightgbm.LGBMRegressor(**LGB).fit(*mixed), mixed[0])
    leaves = model._answer(made[0].rows, sapwood._core.Answer.leaves)
    assert [len(set(column)) for column in leaves.T] == [part.n_leaves for part in model.trees]


@pytest.mark.parametrize("offset", [101_300, 1.7e9])
@pytest.mark.parametrize(
    "source",
    [
        xgboost.XGBRegressor(n_estimators=200, max_depth=2),
        lightgbm.LGBMRegressor(n_estimators=200, num_leaves=4, verbose=-1, n_jobs=1),
        ensemble.RandomForestRegressor(100, max_depth=3, random_state=0),
    ],
)
def test_rounding_in_long_sums_is_no_reason_to_refuse(source, offset):
    X, y = load_diabetes(return_X_y=True)
    expected = source.fit(X, y + offset).predict(X)
    assert_allclose(sapwood.convert(source, X).predict(X), expected, rtol=1e-5)


@pytest.mark.parametrize(("least", "span"), [(101_300, 30), (47.6, 0.013), (47.6, 0.001), (0, 1)])
def test_xgboost_keeps_the_roundings_that_its_trees_were_fitted_to(least, span):
    X = np.arange(200.0).reshape(-1, 1) // 4
    source = xgboost.XGBRegressor(n_estimators=500, learning_rate=0.03, max_depth=3, n_jobs=1)
    source.fit(X, least + span * X[:, 0] / 49)
    assert_array_equal(sapwood.convert(source, X).predict(X), source.predict(X))


def test_xgboost_with_categories_and_early_stopping(mixed):
    X, y = mixed
    source = xgboost.XGBRegressor(early_stopping_rounds=2, learning_rate=0.9, enable_categorical=True)
    source.fit(X[::2], y[::2], eval_set=[(X[1::2], y[1::2])], verbose=False)
    assert_same_answers(sapwood.convert(source, None if keeps_categories(source) else X), source, X)

    part = source.get_booster()[:3]
    expected = part.predict(xgboost.DMatrix(X, enable_categorical=True))
    assert_allclose(sapwood.convert(part, X).predict(X), expected, rtol=1e-5)
    if b'"values"' not in part.save_raw("json"):
        with pytest.raises(sapwood.Error, match="pass the training data frame"):
            sapwood.convert(part)


def test_numbered_columns_and_narrow_category_types():
    X = pd.DataFrame({0: np.arange(90) % 7, 1: pd.Categorical(np.arange(90, dtype=np.int16) % 3 * 500)})
    for source in (xgboost.XGBRegressor(**FEW, enable_categorical=True), lightgbm.LGBMRegressor(**LGB)):
        assert_same_answers(sapwood.convert(source.fit(X, X[0] + (X[1] == 500)), X), source, X)


def test_lightgbm_with_an_ordered_column_and_another_declared():
    random = np.random.default_rng(0)
    sizes = pd.Categorical.from_codes(random.integers(4, size=400), [40, 30, 20, 10], ordered=True)
    X = pd.DataFrame({"size": sizes, "zone": random.integers(4, size=400)})
    source = lightgbm.LGBMRegressor(**LGB).fit(X, sizes.codes + X["zone"] % 2, categorical_feature=["zone"])
    with pytest.raises(sapwood.Error, match="pass the training data frame"):
        sapwood.convert(source)
    assert_same_answers(sapwood.convert(source, X), source, X)


def test_zero_as_missing_in_earlier_trees():
    X, y = load_diabetes(return_X_y=True)
    X[::3] = 0
    first = lightgbm.train({"zero_as_missing": True, "verbose": -1}, lightgbm.Dataset(X, y), 2)
    with pytest.raises(sapwood.Error, match="zero_as_missing"):
        sapwood.convert(lightgbm.train({"verbose": -1}, lightgbm.Dataset(X, y), 2, init_model=first))


def test_xgboosts_other_ways_to_say_missing():
    X, y = load_diabetes(return_X_y=True)
    X[np.random.default_rng(0).random(X.shape) < 0.4] = 0
    sparse, with_nan = scipy.sparse.csr_matrix(X), np.where(X == 0, np.nan, X)
    source = xgboost.XGBRegressor(**FEW).fit(sparse, y)
    assert_allclose(sapwood.convert(source, sparse).predict(with_nan), source.predict(sparse), rtol=1e-5)
    booster = xgboost.train({}, matrix := xgboost.DMatrix(X, y, missing=0), 5)
    assert_allclose(sapwood.convert(booster, matrix).predict(with_nan), booster.predict(matrix), rtol=1e-5)
    with pytest.warns(UserWarning, match="NaN in their place"):
        sapwood.convert(booster, X)


# Only later releases of scikit-learn have categorical splits in these.
WITH_SUBSET_SPLITS = [
    (source, option)
    for source in [
        tree.DecisionTreeClassifier(random_state=0),
        tree.ExtraTreeRegressor(random_state=0),
        ensemble.RandomForestClassifier(**FEW),
        ensemble.ExtraTreesRegressor(**FEW),
        ensemble.AdaBoostRegressor(tree.DecisionTreeRegressor(max_depth=3), **FEW),
    ]
    for option in source.get_params()
    if option.endswith("categorical_features")
]

if WITH_SUBSET_SPLITS:

    @pytest.mark.parametrize(("source", "option"), WITH_SUBSET_SPLITS)
    def test_scikit_learns_subset_splits(source, option, mixed):
        numbers = np.c_[np.arange(300) % 6, np.arange(300) % 7 * 100]
        fitted = clone(source).set_params(**{option: [0, 1]}).fit(numbers, np.isin(numbers[:, 0], [0, 2, 5]))
        assert_same_answers(sapwood.convert(fitted), fitted, np.vstack([numbers, [[9, 0]]]))
        if option == "categorical_features":
            X, y = mixed
            fitted = clone(source).set_params(categorical_features="from_dtype").fit(X, y > y.median())
            assert_same_answers(sapwood.convert(fitted), fitted, X)


def test_an_xgboost_regressor_gets_no_allowance_for_its_sums():
    class Drifting(xgboost.XGBRegressor):
        def predict(self, X):
            return super().predict(X) + 4

    X = np.random.default_rng(0).random((200, 3), np.float32)
    with pytest.raises(sapwood.Error, match="the values differ"):
        sapwood.convert(Drifting(n_estimators=200, max_depth=2, n_jobs=1).fit(X, 1e6 + 100 * X[:, 0]), X)
