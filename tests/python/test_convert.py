"""Converted models against their own libraries: the same leaves and answers, with NaN and at the thresholds."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from same_answers import FEW, HIST, LGB, assert_same_answers, keeps_categories
from sklearn import ensemble, linear_model, tree
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.exceptions import NotFittedError

import sapwood

pytestmark = pytest.mark.filterwarnings(
    "ignore:X does not have valid feature names", "ignore:the model was trained on float64"
)


def real_data(task, gaps):
    X, y = (load_breast_cancer if task == "two" else load_diabetes)(return_X_y=True)
    if gaps:
        # Half of the columns have no gaps in training, and meet their first in prediction.
        X[:, ::2][np.random.default_rng(0).random(X[:, ::2].shape) < 0.1] = np.nan
    return X, {"three": np.digitize(y, [100, 200]), "pair": np.c_[y, -y / 7], "offset": y + 1e12}.get(task, y)


def probes(model, X, gaps):
    """X, and for some splits rows whose value is the threshold, a float32 step from it, or missing."""
    random = np.random.default_rng(1)
    cuts = [(f, t) for part in model.trees for f, t in zip(part.feature, part.threshold, strict=True) if f >= 0]
    cuts = [(feature, np.float32(threshold)) for feature, threshold in cuts if np.isfinite(threshold)]
    blocks = [X]
    for at in random.permutation(len(cuts))[:150]:
        feature, threshold = cuts[at]
        values = [threshold + step * abs(np.spacing(threshold)) for step in (-1, 0, 1)] + [np.nan] * gaps
        blocks.append(X[random.integers(len(X), size=4 * len(values))])
        blocks[-1][:, feature] = np.tile(values, 4)
    return np.vstack(blocks)


def leaves_of(source, X):
    if isinstance(source, lightgbm.LGBMModel):
        return source.predict(X, pred_leaf=True)
    if hasattr(source, "apply"):
        return source.apply(X).reshape(len(X), -1)
    return np.column_stack([part.apply(X) for part in source.estimators_])


def assert_same_leaves(model, source, X):
    """Node numbers differ, so each of our trees must group the rows as one of theirs does."""

    def groupings(leaves):
        return sorted(pd.factorize(column)[0].tobytes() for column in leaves.T)

    assert groupings(model.apply(X)) == groupings(leaves_of(source, X))


MODELS = [
    (tree.DecisionTreeClassifier(max_depth=5), "three"),
    (tree.ExtraTreeRegressor(random_state=0), "value"),
    (ensemble.RandomForestClassifier(**FEW, min_samples_leaf=3, class_weight="balanced"), "three"),
    (ensemble.RandomForestRegressor(**FEW, max_leaf_nodes=20), "pair"),
    (ensemble.ExtraTreesClassifier(**FEW, max_depth=4), "two"),
    (ensemble.GradientBoostingClassifier(**FEW), "two"),
    (ensemble.GradientBoostingClassifier(**FEW, loss="exponential"), "two"),
    (ensemble.GradientBoostingClassifier(**FEW, init="zero"), "three"),
    (ensemble.GradientBoostingRegressor(**FEW, loss="huber"), "value"),
    (ensemble.GradientBoostingRegressor(**FEW), "offset"),
    (ensemble.AdaBoostClassifier(**FEW, learning_rate=0.5), "three"),
    (ensemble.AdaBoostClassifier(**FEW), "two"),
    (ensemble.AdaBoostRegressor(**FEW), "value"),
    (xgboost.XGBClassifier(**FEW), "two"),
    (xgboost.XGBClassifier(**FEW, num_parallel_tree=2, subsample=0.7), "three"),
    (xgboost.XGBClassifier(**FEW, objective="multi:softmax"), "three"),
    (xgboost.XGBRegressor(**FEW, tree_method="exact", gamma=3000), "value"),
    (xgboost.XGBRegressor(**FEW, booster="dart", rate_drop=0.5), "value"),
    (xgboost.XGBRFRegressor(**FEW), "value"),
    (lightgbm.LGBMClassifier(**LGB, sigmoid=1.7), "two"),
    (lightgbm.LGBMClassifier(**LGB), "three"),
    (lightgbm.LGBMClassifier(**LGB, boosting_type="rf", subsample=0.6, subsample_freq=1), "three"),
    (lightgbm.LGBMRegressor(**LGB, boosting_type="dart", objective="quantile"), "value"),
    (ensemble.HistGradientBoostingClassifier(**HIST), "two"),
    (ensemble.HistGradientBoostingClassifier(**HIST), "three"),
    (ensemble.HistGradientBoostingRegressor(**HIST, loss="absolute_error"), "value"),
    (ensemble.HistGradientBoostingRegressor(**HIST), "offset"),
]


@pytest.mark.parametrize(
    ("source", "task"), MODELS, ids=lambda value: type(value).__name__ if hasattr(value, "fit") else str(value)
)
def test_rows_reach_the_same_leaves(source, task):
    name = type(source).__name__
    gaps = not name.startswith(("GradientBoosting", "AdaBoost"))
    doubles, y = real_data(task, gaps)
    X = doubles.astype(np.float32)
    model = sapwood.convert(source.fit(X, y))
    rows = probes(model, X, gaps)
    assert_same_answers(model, source, rows)
    if not name.startswith("Hist"):
        assert_same_leaves(model, source, rows)
    if not name.startswith(("Hist", "XGB", "LGBM")) and task != "offset":
        assert_allclose(model.feature_importances, source.feature_importances_, atol=1e-5)
    assert_same_answers(sapwood.convert(source.fit(doubles, y), doubles), source, doubles)


@pytest.mark.parametrize("source", [ensemble.HistGradientBoostingRegressor(**HIST), lightgbm.LGBMRegressor(**LGB)])
def test_decimals_that_equal_a_double_threshold_stay_on_their_side(source):
    """Cuts between even hundredths fall on odd ones, which float32 rounds up as often as down."""
    values = np.arange(-12000, -11800) / 100
    source.fit(values[::2, np.newaxis].repeat(10, axis=0), np.sin(values[::2] * 5).repeat(10))
    X = values[:, np.newaxis]
    assert_same_answers(sapwood.convert(source), source, X.astype(np.float32))
    assert_same_answers(sapwood.convert(source, X), source, X)


@pytest.mark.parametrize(
    "source",
    [
        ensemble.HistGradientBoostingRegressor(**HIST),
        lightgbm.LGBMRegressor(**LGB),
        xgboost.XGBRegressor(**FEW, enable_categorical=True),
        xgboost.XGBRegressor(**FEW, enable_categorical=True, max_cat_to_onehot=1),
    ],
)
def test_categorical_columns_keep_their_names(mixed, source):
    X, y = mixed
    model = sapwood.convert(source.fit(X, y), None if keeps_categories(source) else X)
    assert model.categories == {"mode": list("abdmxz"), "part": ["10", "1000", "300", "7"]}
    assert_same_answers(model, source, X)
    if not isinstance(source, xgboost.XGBModel):  # which refuses a new category
        with pytest.warns(UserWarning, match="'new' in column 'mode' was not seen"):
            assert_same_answers(model, source, X.assign(mode=X["mode"].cat.rename_categories({"z": "new"})))


def test_xgboost_needs_help_with_accents_and_sparse_rows(mixed):
    X, y = mixed
    X = X.assign(mode=X["mode"].cat.rename_categories({"d": "été"}))
    source = xgboost.XGBRegressor(**FEW, enable_categorical=True).fit(X, y)
    with pytest.raises(sapwood.Error, match="pass the training data frame"):
        sapwood.convert(source)
    assert_same_answers(model := sapwood.convert(source, X), source, X)
    with pytest.raises(sapwood.Error, match="make X dense: with NaN"):
        model.predict(scipy.sparse.eye(4))


def test_lightgbm_finds_its_categorical_columns_or_asks(mixed):
    X, y = mixed[0].rename(columns={"load ratio": "load"}), mixed[1]
    source = lightgbm.LGBMRegressor(**LGB).fit(X, y)
    assert_same_answers(sapwood.convert(source), source, X)
    X = X.assign(mode=X["mode"].cat.as_ordered())
    with pytest.raises(sapwood.Error, match="pass the training data frame"):
        sapwood.convert(source.fit(X, y))
    assert_same_answers(sapwood.convert(source, X), source, X)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (ensemble.HistGradientBoostingClassifier(**HIST, categorical_features=[1]), {}),
        (lightgbm.LGBMClassifier(**LGB), {"categorical_feature": [1]}),
        (xgboost.XGBClassifier(**FEW, enable_categorical=True, feature_types=["q", "c"]), {}),
    ],
)
def test_category_numbers_stay_as_they_are(mixed, source, options):
    X, y = mixed
    X = np.c_[X["speed"], X["mode"].cat.codes.replace(-1, np.nan) * 50].astype(np.float32)
    model = sapwood.convert(source.fit(X, y > y.median(), **options))
    assert model.categories == {}
    every_number = np.c_[np.resize(X[:, 0], 2560), np.arange(2560) % 256]
    assert_same_answers(model, source, np.vstack([X, every_number]))
    assert model.verify(every_number).mismatches == 0


@pytest.mark.parametrize("options", [{}, {"max_features": 0.5, "contamination": 0.1, "max_samples": 50}])
def test_an_isolation_forest(options):
    X, _ = real_data("two", gaps=True)
    source = ensemble.IsolationForest(**FEW, **options).fit(X)
    model = sapwood.convert(source)
    rows = probes(model, X, True)
    assert_allclose(model.score_samples(rows), source.score_samples(rows), atol=1e-6)
    assert_allclose(model.decision_function(rows), margins := source.decision_function(rows), atol=1e-6)
    assert_array_equal(model.predict(rows)[abs(margins) > 1e-6], source.predict(rows)[abs(margins) > 1e-6])


def test_an_embedding_keeps_its_columns():
    X, _ = real_data("value", gaps=True)
    source = ensemble.RandomTreesEmbedding(**FEW).fit(X)
    model = sapwood.convert(source)
    rows = probes(model, X, True)
    assert_array_equal(model.transform(rows).toarray(), source.transform(rows).toarray())
    for layout in ("if-else", "table", "vector"):
        assert model.verify(rows, layout=layout).mismatches == 0


def test_ties_go_to_the_same_class():
    X, y = np.zeros((40, 1)), np.arange(40) % 2
    for source in (lightgbm.LGBMClassifier(**LGB), xgboost.XGBClassifier(**FEW), tree.DecisionTreeClassifier()):
        assert_array_equal(sapwood.convert(source.fit(X, y)).predict(X), source.predict(X))


def test_early_stopping_and_bare_boosters():
    X, y = real_data("value", gaps=True)
    stopped = xgboost.XGBRegressor(early_stopping_rounds=3)
    stopped.fit(X[::2], y[::2], eval_set=[(X[1::2], y[1::2])], verbose=False)
    assert_same_answers(sapwood.convert(stopped), stopped, X)
    booster = stopped.get_booster()
    assert_allclose(sapwood.convert(booster).predict(X), booster.predict(xgboost.DMatrix(X)), rtol=1e-5)
    booster = lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(X, y > 150), 5)
    assert_allclose(sapwood.convert(booster).predict_proba(X)[:, 1], booster.predict(X), atol=1e-6)


def test_training_rows_guard_an_integer_input(tmp_path):
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    source = tree.DecisionTreeRegressor(max_depth=1).fit(X, y)
    with pytest.raises(sapwood.Error, match="cannot hold column 's5'"):
        sapwood.convert(source, X).generate(tmp_path / "model.h", input="int16")
    with pytest.warns(UserWarning, match="nothing shows that int16 holds them"):
        sapwood.convert(source).generate(tmp_path / "model.h", input="int16")


@pytest.mark.parametrize(
    ("source", "task", "reason"),
    [
        (linear_model.Ridge(), "value", "not a decision tree"),
        (tree.DecisionTreeClassifier(), "labels", "several class outputs"),
        (ensemble.AdaBoostRegressor(linear_model.Ridge(), **FEW), "value", "made of Ridge"),
        (ensemble.GradientBoostingRegressor(**FEW, init=linear_model.Ridge()), "value", "predictions of a Ridge"),
        (ensemble.GradientBoostingClassifier(n_estimators=1, learning_rate=1e6), "two", "scores end at 32767"),
        (lightgbm.LGBMRegressor(**LGB, objective="cross_entropy_lambda"), "two", "cross_entropy_lambda"),
        (xgboost.XGBRegressor(**FEW), "pair", "several outputs"),
        (xgboost.XGBRegressor(**FEW, missing=0), "value", "takes 0 for a missing value"),
        (xgboost.XGBRegressor(**FEW, booster="gblinear"), "value", "linear model"),
        (lightgbm.LGBMRegressor(**LGB, linear_tree=True), "value", "linear_tree"),
        (lightgbm.LGBMRegressor(**LGB, zero_as_missing=True), "value", "zero_as_missing"),
        (lightgbm.LGBMRegressor(**LGB, reg_sqrt=True), "value", "signed_square"),
        (lightgbm.LGBMClassifier(**LGB, objective="multiclassova"), "three", "multiclassova"),
    ],
)
def test_what_would_not_be_faithful_is_refused(source, task, reason):
    X, y = real_data(task, gaps=False)
    source.fit(X, np.c_[y > 100, y > 200] if task == "labels" else y)
    with pytest.raises(sapwood.Error, match=f"cannot convert this {type(source).__name__}: .*{reason}"):
        sapwood.convert(source)


def test_categories_that_do_not_fit_are_refused():
    numbers = np.arange(400) % 4 * 100
    source = lightgbm.LGBMRegressor(**LGB).fit(numbers[:, np.newaxis], numbers == 300, categorical_feature=[0])
    with pytest.raises(sapwood.Error, match="category 300"):
        sapwood.convert(source)
    with pytest.raises(NotFittedError):
        sapwood.convert(clone(source))
