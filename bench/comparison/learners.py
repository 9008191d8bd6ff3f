"""One timed fit by each library, on one thread, from data in memory. Sorting and binning count as fitting."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.preprocessing import OneHotEncoder

from .command import Sapwood
from .datasets import Data, with_outliers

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


def _trial(result: dict[str, Any], data: Data, score: Callable[[], float]) -> Trial:
    details = {key: result[key] for key in ("kernel", "workspace_bytes", "model_bytes", "nodes")}
    return Trial(result["fit_seconds"], score, details | {"table_bytes": data.x_train.nbytes})


def sapwood(command: Sapwood, options: str, threads: int = 1, memory: Callable[[Data], int] | None = None) -> Learner:
    def fit(data: Data) -> Trial:
        cap = [f"--memory={memory(data)}"] if memory else []
        result = command.train(data, [*options.split(), f"--threads={threads}", *cap])
        return _trial(result, data, lambda: command.score(data))

    return fit


def sapwood_isolation(command: Sapwood, options: str, threads: int) -> Learner:
    """Its score is the area under the ROC curve, for telling test rows from rows of shuffled columns."""

    def score(data: Data) -> float:
        return float(roc_auc_score(data.y_test, command.predict(data, "test", "--scores")[:, 0]))

    def fit(data: Data) -> Trial:
        result = command.train(data, ["--model=isolation", *options.split(), f"--threads={threads}"], supervised=False)
        return _trial(result, data, lambda: score(with_outliers(data)))

    return fit


def sapwood_embedding(command: Sapwood, options: str, threads: int) -> Learner:
    """Its score is a ridge model's on the leaves, fitted to half of up to 4,000 test rows and tried on the rest."""

    def score(data: Data) -> float:
        x, y = OneHotEncoder().fit_transform(command.predict(data, "test")[:4000]), data.y_test[:4000]
        model = (RidgeClassifier if data.classify else Ridge)(alpha=10)
        return float(model.fit(x[::2], y[::2]).score(x[1::2], y[1::2]))

    def fit(data: Data) -> Trial:
        result = command.train(data, ["--model=embedding", *options.split(), f"--threads={threads}"], supervised=False)
        return _trial(result, data, lambda: score(data))

    return fit


def _fit_estimator(model: Any, data: Data, by_column: bool) -> Trial:
    x = np.asfortranarray(data.x_train) if by_column else np.ascontiguousarray(data.x_train)
    start = time.perf_counter()
    model.fit(x, data.y_train, sample_weight=data.weights)
    seconds = time.perf_counter() - start
    metric = accuracy_score if data.classify else r2_score
    return Trial(seconds, lambda: float(metric(data.y_test, model.predict(data.x_test))))


def scikit_learn_forest(trees: int, **parameters: int | str) -> Learner:
    def fit(data: Data) -> Trial:
        forest = ensemble.RandomForestClassifier if data.classify else ensemble.RandomForestRegressor
        return _fit_estimator(forest(trees, n_jobs=1, random_state=0, **parameters), data, by_column=True)

    return fit


def scikit_learn_extra_trees(trees: int) -> Learner:
    def fit(data: Data) -> Trial:
        forest = ensemble.ExtraTreesClassifier if data.classify else ensemble.ExtraTreesRegressor
        return _fit_estimator(forest(trees, n_jobs=1, random_state=0), data, by_column=True)

    return fit


def snap_ml_forest(trees: int) -> Learner:
    def fit(data: Data) -> Trial:
        import snapml

        forest = snapml.RandomForestClassifier if data.classify else snapml.RandomForestRegressor
        features = "sqrt" if data.classify else None
        model = forest(n_estimators=trees, max_features=features, use_histograms=False, n_jobs=1, random_state=0)
        return _fit_estimator(model, data, by_column=False)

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
