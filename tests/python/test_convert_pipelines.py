"""A converted Pipeline takes raw rows, and gives the Pipeline's answers."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_array_equal
from same_answers import FEW, HIST, LGB, assert_same_answers
from sklearn import decomposition, ensemble, impute, preprocessing, tree
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import SelectKBest, VarianceThreshold
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union

import sapwood

FOREST = ensemble.RandomForestClassifier(**FEW)


def readings(gaps=False):
    """Counts and decimals on different scales. Rows that a bootstrap leaves out often lie on its thresholds."""
    random = np.random.default_rng(0)
    X = random.integers(40, size=(400, 5)) * [1, 0.1, 100, 0, 0.01] + [0, -2, 5000, 7, 48]
    y = (X[:, 0] > 20) ^ (X[:, 1] > 0) ^ (X[:, 4] > 48.3) ^ (random.random(400) < 0.1)
    if gaps:
        X[random.random(X.shape) < [0.1, 0.2, 0, 1, 0]] = np.nan
        y |= np.isnan(X[:, 1])
    return X, y


@pytest.mark.filterwarnings(
    "ignore:Skipping features", "ignore:X does not have valid", "ignore:.*pass the training data as X"
)
@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("steps", "gaps"),
    [
        ([preprocessing.StandardScaler(), FOREST], False),
        ([preprocessing.MinMaxScaler((-1, 3), clip=True), "passthrough", xgboost.XGBClassifier(**FEW)], False),
        ([preprocessing.RobustScaler(copy=False), lightgbm.LGBMClassifier(**LGB)], False),
        ([VarianceThreshold(), preprocessing.MaxAbsScaler(), SelectKBest(k=3), FOREST], False),
        ([impute.SimpleImputer(), preprocessing.StandardScaler(), ensemble.GradientBoostingClassifier(**FEW)], True),
        ([impute.SimpleImputer(strategy="median", add_indicator=True), preprocessing.MinMaxScaler(), FOREST], True),
        (
            [make_union(impute.SimpleImputer(strategy="constant", fill_value=-1), impute.MissingIndicator()), FOREST],
            True,
        ),
        ([make_pipeline(impute.SimpleImputer()), make_pipeline(preprocessing.StandardScaler(), FOREST)], True),
        ([preprocessing.StandardScaler(), GridSearchCV(FOREST, {"max_depth": [2, 9]}, cv=2)], False),
        ([impute.SimpleImputer(), preprocessing.StandardScaler(), sapwood.RandomForestClassifier(**FEW)], True),
        ([preprocessing.StandardScaler(), sapwood.GradientBoostingRegressor(**FEW)], False),
    ],
)
def test_steps_are_folded_in(steps, gaps, precision):
    X, y = readings(gaps)
    X = X.astype(precision)
    source = clone(make_pipeline(*steps)).fit(X.copy(), y)
    model = sapwood.convert(source, given := X.copy())
    assert_array_equal(given, X)
    assert_same_answers(model, source, X)
    fresh = (np.nan_to_num(X) + np.random.default_rng(1).normal(size=X.shape)).astype(np.float32)
    assert_same_answers(sapwood.convert(source), source, fresh.astype(np.float64))


def test_columns_by_name_and_the_generated_predictor(mixed):
    X, y = mixed
    X = X.assign(serial=[f"unit {row}" for row in range(len(X))], day=pd.Timestamp("2024")).iloc[:, ::-1]
    scaled = make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    columns = make_column_transformer((scaled, ["speed", "load ratio"]), ("passthrough", ["mode"]), ("drop", ["part"]))
    source = make_pipeline(columns.set_output(transform="pandas"), ensemble.HistGradientBoostingRegressor(**HIST))
    model = sapwood.convert(source.fit(X, y), X)
    assert model.features == ["load ratio", "mode", "speed"]
    assert_same_answers(model, source, X)
    assert model.verify(X).mismatches == 0


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (decomposition.PCA(2), "step PCA cannot be folded"),
        (preprocessing.Normalizer(), "step Normalizer cannot be folded"),
        (make_column_transformer((preprocessing.FunctionTransformer(np.abs), [1])), "step FunctionTransformer"),
        (impute.KNNImputer(), "step KNNImputer cannot be folded"),
        (impute.SimpleImputer(missing_values=0), "takes 0 for a missing value"),
    ],
)
def test_other_steps_are_refused(step, reason):
    with pytest.raises(sapwood.Error, match=reason) as refusal:
        sapwood.convert(make_pipeline(step, tree.DecisionTreeClassifier()).fit(*readings()))
    assert "convert the last" not in str(refusal.value)


def test_without_rows_a_scalers_precision_is_in_doubt():
    source = make_pipeline(preprocessing.StandardScaler(), tree.DecisionTreeClassifier()).fit(*readings())
    with pytest.warns(UserWarning, match="a scaler rounds float32 and float64 differently"):
        sapwood.convert(source)


def test_a_scaler_that_brings_out_what_float32_merges():
    times = 1.7e9 + np.arange(300)[:, np.newaxis]
    source = make_pipeline(preprocessing.StandardScaler(), tree.DecisionTreeClassifier()).fit(
        times, times[:, 0] // 10 % 2
    )
    for X in (None, times):
        with pytest.raises(sapwood.Error, match="column 'x0' that are the same in float32"):
            sapwood.convert(source, X)
