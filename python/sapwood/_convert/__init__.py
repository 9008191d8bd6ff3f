"""Turns another library's fitted model into a Model whose rows reach the same leaves."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import sklearn.ensemble
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._estimator import Estimator
from .._model import Model
from .._table import Table
from .foreign import Foreign
from .hist_gradient_boosting import read_hist_gradient_boosting
from .lightgbm_models import read_lightgbm
from .scikit_learn import read_scikit_learn
from .xgboost_models import read_xgboost


def _reader(model: Any) -> Callable[[Any, Table | None], Foreign]:
    libraries = {base.__module__.partition(".")[0] for base in type(model).__mro__}
    hist = (sklearn.ensemble.HistGradientBoostingClassifier, sklearn.ensemble.HistGradientBoostingRegressor)
    if not libraries & {"sklearn", "xgboost", "lightgbm"}:
        raise _core.Error("it is not a model of scikit-learn, XGBoost or LightGBM")
    if hasattr(model, "fit"):
        check_is_fitted(model)
    if not (libraries & {"xgboost", "lightgbm"} or isinstance(model, hist)):
        return read_scikit_learn
    if find_spec("treelite") is None:
        raise ModuleNotFoundError(f"reading a {type(model).__name__} needs Treelite: pip install treelite")
    if isinstance(model, hist):
        return read_hist_gradient_boosting
    return read_xgboost if "xgboost" in libraries else read_lightgbm


def convert(model: Any, X: Any = None) -> Model:
    """Converts a fitted tree model of scikit-learn, XGBoost or LightGBM, or raises Error with the reason why not.

    X is the training data, and is optional. It names the features, and records their ranges, against which `generate`
    checks an integer `input`.
    """
    if isinstance(model, Estimator):
        return model._fitted()
    table = None if X is None else Table(X)
    try:
        return _reader(model)(model, table).assemble(table)
    except _core.Error as error:
        raise _core.Error(f"cannot convert this {type(model).__name__}: {error}") from None
