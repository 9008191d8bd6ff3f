"""One timed fit by each library, on one thread, from data in memory. Sorting and binning count as fitting."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.metrics import r2_score

from .command import Sapwood
from .datasets import Data

STAGES = 100
LEARNING_RATE = 0.1
BINS = 255
LEAVES = 31
LEAST_LEAF_ROWS = 20


@dataclass(frozen=True)
class Trial:
    seconds: float
    # Gives the test score, until the next fit.
    score: Callable[[], float]
    details: dict[str, Any] = field(default_factory=dict)


Learner = Callable[[Data], Trial]


def sapwood(command: Sapwood, options: str, threads: int = 1) -> Learner:
    def fit(data: Data) -> Trial:
        result = command.train(data, [*options.split(), "--threads", str(threads)])
        details = {key: result[key] for key in ("kernel", "workspace_bytes", "model_bytes", "nodes")}
        return Trial(result["fit_seconds"], lambda: command.score(data), details)

    return fit


def _fit_estimator(model: Any, data: Data, by_column: bool) -> Trial:
    x = np.asfortranarray(data.x_train) if by_column else np.ascontiguousarray(data.x_train)
    start = time.perf_counter()
    model.fit(x, data.y_train)
    return Trial(time.perf_counter() - start, lambda: float(model.score(data.x_test, data.y_test)))


def scikit_learn_forest(trees: int) -> Learner:
    def fit(data: Data) -> Trial:
        forest = ensemble.RandomForestClassifier if data.classify else ensemble.RandomForestRegressor
        return _fit_estimator(forest(trees, n_jobs=1, random_state=0), data, by_column=True)

    return fit


def scikit_learn_boosting(data: Data) -> Trial:
    return _fit_estimator(ensemble.GradientBoostingRegressor(random_state=0), data, by_column=True)


def onedal_forest(trees: int) -> Learner:
    def fit(data: Data) -> Trial:
        from sklearnex import config_context
        from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

        forest = RandomForestClassifier if data.classify else RandomForestRegressor
        model = forest(trees, max_bins=256, n_jobs=1, random_state=0)
        with config_context(allow_sklearn_after_onedal=False):
            trial = _fit_estimator(model, data, by_column=False)
        if not hasattr(model, "_onedal_estimator"):
            raise SystemExit(f"scikit-learn-intelex handed {data.name} to scikit-learn, so its time is not oneDAL's")
        return trial

    return fit


def lightgbm(histograms: str) -> Learner:
    """`histograms` is "row" or "col". Left to choose, LightGBM would spend some of its time on trying both."""
    settings = {
        "objective": "regression",
        "learning_rate": LEARNING_RATE,
        "max_bin": BINS,
        "num_leaves": LEAVES,
        "min_data_in_leaf": LEAST_LEAF_ROWS,
        f"force_{histograms}_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }

    def fit(data: Data) -> Trial:
        import lightgbm as lgb

        start = time.perf_counter()
        model = lgb.train(settings, lgb.Dataset(data.x_train, data.y_train), STAGES)
        return Trial(time.perf_counter() - start, lambda: float(r2_score(data.y_test, model.predict(data.x_test))))

    return fit


def xgboost(**growth: int | str) -> Learner:
    settings = {
        "tree_method": "hist",
        "eta": LEARNING_RATE,
        "max_bin": BINS,
        "min_child_weight": LEAST_LEAF_ROWS,
        "lambda": 0,
        "nthread": 1,
        **growth,
    }

    def fit(data: Data) -> Trial:
        import xgboost as xgb

        start = time.perf_counter()
        model = xgb.train(settings, xgb.QuantileDMatrix(data.x_train, data.y_train, max_bin=BINS, nthread=1), STAGES)
        seconds = time.perf_counter() - start
        return Trial(seconds, lambda: float(r2_score(data.y_test, model.inplace_predict(data.x_test))))

    return fit
