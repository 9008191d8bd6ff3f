"""Turns another library's fitted model into a Model, and proves that the two give the same answers."""

import os
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.ensemble
from scipy.sparse import issparse
from sklearn.utils.validation import check_is_fitted

from .._core import Error
from .._estimator import Estimator
from .._labels import text_of
from .._model import Model, model_of
from .._notices import warn
from .._summary import Summarised
from .._table import Table, describe
from .cutoff import cutoff_of
from .foreign import Foreign
from .hist_gradient_boosting import read_hist_gradient_boosting
from .lightgbm_models import read_lightgbm
from .own_estimators import read_own
from .pipeline import inputs_of, transformed, unpack
from .proof import Proof
from .saved import load_saved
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
    steps, estimator, wrapper = unpack(source)
    read = _reader(estimator)
    # `table` has the rows as the user has them, and `seen` as they reach the trees.
    table = None if X is None else _table(X, estimator)
    seen = _table(transformed(steps, X), estimator) if steps and X is not None else table
    foreign = read(estimator, seen)
    inputs = inputs_of(steps, foreign, table)
    thresholds = Thresholds(foreign, inputs)
    proof = Proof(source, foreign, inputs, None if wrapper is None else cutoff_of(wrapper, foreign))
    model = proof.on_probes(foreign.assemble(inputs, thresholds.trees()), thresholds.nodes)
    if inputs.rows is None or seen is None:
        thresholds.refuse_merged_splits(model.features)
        if any(column.is_scaled for column in inputs.columns):
            return model, _SCALER_NEEDS_ROWS
        return model, _NEEDS_ROWS if thresholds.come_from_doubles() else None

    if thresholds.fit(inputs.rows, seen):
        model = foreign.assemble(inputs, thresholds.trees())
    return proof.on_rows(model, X, inputs.rows, thresholds.too_fine), foreign.doubt


def renamed(model: Model, features: Sequence[str] | None, classes: Sequence[Any] | None, target: str | None) -> Model:
    """Where one is None, the model keeps what it has."""
    if features is None and classes is None and target is None:
        return model
    for what, given, count in [("features", features, len(model.features)), ("classes", classes, len(model.classes))]:
        if given is not None and (isinstance(given, str) or len(given) != count):
            raise Error(f"the model has {count} {what}, and needs a name for each; it got {list(given)[:10]}")
        if given is not None and len(set(map(text_of, given)) - {""}) != len(given):
            raise Error(f"the {what} need names that differ, and none may be empty")
    if target is not None and len(model.targets) != 1:
        raise Error(f"one target is named, but the model has {len(model.targets)}")
    labels = model.classes if classes is None else np.array(classes, object if isinstance(classes[0], str) else None)
    names = describe(
        model.features if features is None else features,
        model._categories,
        outputs=len(model.targets),
        targets=model.targets if target is None else [target],
        classes=labels,
    )
    return Model(model._file.renamed(names), labels)


def convert(
    model: Any,
    X: Any = None,
    *,
    features: Sequence[str] | None = None,
    classes: Sequence[Any] | None = None,
    target: str | None = None,
    allow_pickle: bool = False,
) -> Model:
    """Converts a fitted tree model of scikit-learn, XGBoost or LightGBM, or a Pipeline that ends in one.

    A FixedThresholdClassifier or a TunedThresholdClassifierCV around either keeps its threshold.
    The result is compared with `model`'s own answers. Where they differ, or it cannot be converted, Error says why.

    Parameters
    ----------
    model : fitted model or path
        A file is what `save_model` wrote: XGBoost's JSON or UBJSON, or LightGBM's text.
    X : data frame or array, optional
        The training data. The answers are then equal on X too, also where it is float64. It names the features, and
        records their ranges, against which `generate` checks an integer `input`.
    features, classes : lists, optional
        A name for each feature, and a label for each class, in the source's order. Saved files keep no labels.
    target : str, optional
        The name of the column that the model predicts, by which `report` and the command find it.
    allow_pickle : bool
        Whether the file may be a pickle or joblib's. Loading one can run any code, so allow it only if you trust it.
    """
    if isinstance(model, str | os.PathLike):
        model = load_saved(Path(model).read_bytes(), os.fsencode(model).decode(errors="replace"), allow_pickle)
    return renamed(_converted(model, X), features, classes, target)


def _converted(model: Any, X: Any) -> Model:
    if isinstance(model, Model | Summarised):
        return model_of(model)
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
