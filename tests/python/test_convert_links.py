"""Converted regressors whose answer is the exponential or the sigmoid of their sum."""

import lightgbm
import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from same_answers import HIST, LGB
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.ensemble import HistGradientBoostingRegressor

import sapwood

X, Y = load_diabetes(return_X_y=True)
X = X.astype(np.float32)
XGB = {"n_estimators": 30, "max_depth": 3, "n_jobs": 1}

SOURCES = [
    *((xgboost.XGBRegressor(**XGB, objective=name), Y) for name in ("count:poisson", "reg:gamma", "reg:tweedie")),
    (xgboost.XGBRegressor(**XGB, objective="survival:cox"), Y),
    (xgboost.XGBRegressor(**XGB, objective="reg:gamma", booster="dart", rate_drop=0.3), Y),
    (xgboost.XGBRegressor(**XGB, objective="reg:logistic"), Y / 400),
    *((lightgbm.LGBMRegressor(**LGB, objective=name), Y) for name in ("poisson", "gamma", "tweedie")),
    (lightgbm.LGBMRegressor(**LGB, objective="cross_entropy"), Y / 400),
    (lightgbm.LGBMRegressor(**LGB, objective="poisson", boosting_type="rf", subsample=0.6, subsample_freq=1), Y),
    (HistGradientBoostingRegressor(**HIST, loss="poisson"), Y),
    (HistGradientBoostingRegressor(**HIST, loss="gamma"), Y * 1e-12),
    (HistGradientBoostingRegressor(max_iter=400, max_depth=2, loss="gamma"), Y * 1e20),
]


@pytest.mark.parametrize(("source", "y"), SOURCES)
def test_values_are_the_sources(source, y):
    source = clone(source).fit(X, y)
    # A sum near 50 is a float32 in steps of 4e-6, which the exponential makes a share of the answer.
    rtol = 1e-5 if abs(np.log(y.max())) > 20 else 2e-6
    assert_allclose(sapwood.convert(source, X).predict(X), source.predict(X), rtol=rtol)


def test_a_booster_of_fractions_is_a_regressor():
    fractions = Y / 400
    xgb = xgboost.train({"objective": "reg:logistic", "nthread": 1}, xgboost.DMatrix(X, fractions), 8)
    assert_allclose(sapwood.convert(xgb, X).predict(X), xgb.inplace_predict(X), rtol=2e-6)
    lgb = lightgbm.train({"objective": "xentropy", "verbose": -1, "n_jobs": 1}, lightgbm.Dataset(X, fractions), 8)
    assert_allclose(sapwood.convert(lgb, X).predict(X), lgb.predict(X), rtol=2e-6)


def test_small_answers_are_proved_too():
    class Raised(HistGradientBoostingRegressor):
        def predict(self, X):
            return 1.001 * super().predict(X)

    with pytest.raises(sapwood.Error, match="the values differ"):
        sapwood.convert(Raised(**HIST, loss="gamma").fit(X, Y * 1e-12), X)


def test_a_saved_model_keeps_its_link(tmp_path):
    model = sapwood.convert(HistGradientBoostingRegressor(**HIST, loss="poisson").fit(X, Y), X)
    model.save(tmp_path / "counts.sapwood")
    assert_array_equal(sapwood.load(tmp_path / "counts.sapwood").predict(X), model.predict(X))


def test_the_stages_of_poisson_boosting_are_counts_too():
    model = sapwood.GradientBoostingRegressor(loss="poisson", n_estimators=5, learning_rate=0.01).fit(X, Y)
    stages = list(model.staged_predict(X))
    assert_allclose(stages[0], Y.mean(), rtol=0.02)
    assert_array_equal(stages[-1], model.predict(X))
