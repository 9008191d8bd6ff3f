"""Loads the file that another library saved a model in, as that library's own object."""

import io
import json
import re
from importlib import import_module
from typing import Any

import joblib

from .. import _core
from .._core import Error


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        message = f"a converted model is checked against {name}'s own answers, so this needs it: pip install {name}"
        raise ModuleNotFoundError(message, name=name) from None


def _xgboost(data: bytes) -> Any:
    xgboost = _library("xgboost")
    try:
        booster = xgboost.Booster(model_file=bytearray(data))
    except (xgboost.core.XGBoostError, UnicodeDecodeError):
        raise Error(f"XGBoost {xgboost.__version__} cannot read it; it may be cut short or damaged") from None
    # An estimator that stopped early predicts with the trees up to its best round, and a Booster with all.
    saved_by = json.loads(booster.attr("scikit_learn") or "{}").get("_estimator_type")
    if booster.attr("best_iteration") is None or saved_by not in ("classifier", "regressor"):
        return booster
    estimator = xgboost.XGBClassifier() if saved_by == "classifier" else xgboost.XGBRegressor()
    estimator.load_model(bytearray(data))
    return estimator


def _lightgbm(data: bytes) -> Any:
    lightgbm = _library("lightgbm")
    text = data.decode(errors="replace").replace("\r\n", "\n")
    # LightGBM would take the trees that are left, or lose the categories' names, which come last.
    if "\nend of trees" not in text or ("\nparameters:" in text and "\nend of parameters" not in text):
        raise Error("it is cut short")
    try:
        # Given the trees' sizes it reads them on threads, and there a fault ends the process.
        return lightgbm.Booster(model_str=re.sub(r"\ntree_sizes=.*", "", text, count=1))
    except (lightgbm.basic.LightGBMError, ValueError) as error:
        raise Error(f"LightGBM cannot read it: {error}") from None


def _unpickled(data: bytes) -> Any:
    try:
        return joblib.load(io.BytesIO(data))
    except Exception as error:
        raise Error(f"it cannot be unpickled: {type(error).__name__}: {error}") from None


def _load(data: bytes, allow_pickle: bool) -> Any:
    match _core.recognise_foreign(data):
        case _core.ForeignFile.xgboost:
            return _xgboost(data)
        case _core.ForeignFile.lightgbm:
            return _lightgbm(data)
        case _core.ForeignFile.dump:
            raise Error("it is a dump of trees, which the library cannot read back; write the model with save_model()")
        case _core.ForeignFile.unknown:
            raise Error(
                "it is not a model of XGBoost in JSON or UBJSON, one of LightGBM in text, or a pickle. "
                "Write the model with its save_model(), for XGBoost to a name that ends in .json"
            )
        case found if not allow_pickle:
            raise Error(
                f"it is {'a pickle' if found == _core.ForeignFile.pickle else 'compressed, as joblib saves a pickle'}, "
                "and loading a pickle runs whatever code its author put in it. If you trust the file, pass "
                "allow_pickle=True; a file from save_model() needs no such trust"
            )
    return _unpickled(data)


def load_saved(data: bytes, name: str, allow_pickle: bool) -> Any:
    """Goes by the contents. `name` is for messages."""
    try:
        return _load(data, allow_pickle)
    except Error as error:
        raise Error(f"cannot convert {name}: {error}") from None
