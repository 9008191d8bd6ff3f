"""Turns another library's fitted model into a Model, and proves that the two give the same answers."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import sklearn.ensemble
from scipy.sparse import issparse
from sklearn.utils.validation import check_is_fitted

from .._core import Error
from .._estimator import Estimator
from .._model import Model
from .._notices import warn
from .._table import Table
from .foreign import Foreign
from .hist_gradient_boosting import read_hist_gradient_boosting
from .lightgbm_models import read_lightgbm
from .own_estimators import read_own
from .pipeline import inputs_of, transformed, unpack
from .proof import Proof
from .scikit_learn import read_scikit_learn
from .thresholds import Thresholds
from .xgboost_models import read_xgboost

_NEEDS_ROWS = (
    "the model was trained on float64. Without X it is proved for float32 rows only, and a double at a threshold may "
    "change sides; pass the training data as X"
)
_SCALER_NEEDS_ROWS = (
    "a scaler rounds float32 and float64 differently. Without X it is taken to get float64, and a value at a "
    "threshold may change sides; pass the training data as X"
)


def _libraries(estimator: Any) -> set[str]:
    return {base.__module__.partition(".")[0] for base in type(estimator).__mro__}


def _reader(estimator: Any) -> Callable[[Any, Table | None], Foreign]:
    libraries = _libraries(estimator)
    hist = (sklearn.ensemble.HistGradientBoostingClassifier, sklearn.ensemble.HistGradientBoostingRegressor)
    if not libraries & {"sklearn", "xgboost", "lightgbm"}:
        raise Error("it is not a model of scikit-learn, XGBoost or LightGBM")
    if hasattr(estimator, "fit"):
        check_is_fitted(estimator)
    if isinstance(estimator, Estimator):
        return read_own
    if not libraries & {"xgboost", "lightgbm"}:
        return read_hist_gradient_boosting if isinstance(estimator, hist) else read_scikit_learn
    if find_spec("treelite") is None:
        raise ModuleNotFoundError(f"reading a {type(estimator).__name__} needs Treelite: pip install treelite")
    return read_xgboost if "xgboost" in libraries else read_lightgbm


def _table(X: Any, estimator: Any) -> Table:
    """What a sparse matrix leaves out is missing to XGBoost, and 0 to the others."""
    if not issparse(X):
        return Table(X)
    cells = X.tocsr().tocoo()
    dense = np.full(X.shape, np.nan if "xgboost" in _libraries(estimator) else 0, np.result_type(X.dtype, np.float32))
    dense[cells.row, cells.col] = cells.data
    return Table(dense)


def _convert(source: Any, X: Any) -> tuple[Model, str | None]:
    steps, estimator = unpack(source)
    read = _reader(estimator)
    # `table` has the rows as the user has them, and `seen` as they reach the trees.
    table = None if X is None else _table(X, estimator)
    seen = _table(transformed(steps, X), estimator) if steps and X is not None else table
    foreign = read(estimator, seen)
    inputs = inputs_of(steps, foreign, table)
    thresholds = Thresholds(foreign, inputs)
    model = foreign.assemble(inputs, thresholds.trees())
    proof = Proof(source, foreign, inputs)
    proof.on_probes(model, thresholds.nodes)
    if inputs.rows is None or seen is None:
        thresholds.refuse_merged_splits(model.features)
        if any(column.is_scaled for column in inputs.columns):
            return model, _SCALER_NEEDS_ROWS
        return model, _NEEDS_ROWS if thresholds.come_from_doubles() else None

    if thresholds.fit(inputs.rows, seen):
        model = foreign.assemble(inputs, thresholds.trees())
    proof.on_rows(model, X, inputs.rows, thresholds.too_fine)
    return model, foreign.doubt


def convert(model: Any, X: Any = None) -> Model:
    """Converts a fitted tree model of scikit-learn, XGBoost or LightGBM, or a Pipeline that ends in one.

    The result is compared with `model`'s own answers. Where they differ, or it cannot be converted, Error says why.

    X is the training data, and is optional. The answers are then equal on X too, also where it is float64. It names
    the features, and records their ranges, against which `generate` checks an integer `input`.
    """
    if isinstance(model, Estimator):
        return model._fitted()
    if "xgboost" in _libraries(X):
        X = X.get_data()
    try:
        with warnings.catch_warnings(), np.errstate(over="ignore", invalid="ignore"):
            # The libraries warn about rows that are ours, not the user's.
            warnings.simplefilter("ignore")
            converted, doubt = _convert(model, X)
    except Error as error:
        raise Error(f"cannot convert this {type(model).__name__}: {error}") from None
    if doubt is not None:
        warn(doubt)
    return converted
