"""Traces each column that reaches a Pipeline's trees back to a raw feature."""

import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn import impute, preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils.validation import check_is_fitted

from .._core import Error
from .._table import Table
from .._tree import Array
from .categories import names_of
from .cutoff import WITH_CUTOFF, inner_estimator
from .foreign import Foreign
from .inputs import Column, Function, Inputs

_SCALERS = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.MaxAbsScaler,
    preprocessing.RobustScaler,
)


def _does_nothing(step: Any) -> bool:
    return step is None or (isinstance(step, str) and step == "passthrough")


def unpack(model: Any) -> tuple[list[Any], Any, Any]:
    """The steps before the trees, the estimator that has them, and any classifier that puts a threshold on them.

    A search stands for its best estimator. Of several thresholds the outermost decides, since it asks for no labels.
    """
    if isinstance(model, FrozenEstimator):
        return unpack(model.estimator)
    if isinstance(model, WITH_CUTOFF):
        return *unpack(inner_estimator(model))[:2], model
    if isinstance(model, Pipeline):
        steps, estimator, wrapper = unpack(model.steps[-1][1])
        return [step for _, step in model.steps[:-1] if not _does_nothing(step)] + steps, estimator, wrapper
    return unpack(model.best_estimator_) if hasattr(model, "best_estimator_") else ([], model, None)


def transformed(steps: list[Any], X: Any) -> Any:
    # A step with copy=False writes into what it is given.
    X = copy.deepcopy(X)
    for step in steps:
        _require(hasattr(step, "transform"), step)
        try:
            X = step.transform(X)
        except ValueError as error:
            raise Error(f"its {type(step).__name__} does not take X: {error}") from None
    return X


def _require(can_be_folded: bool, step: Any) -> None:
    if not can_be_folded:
        raise Error(
            f"its step {type(step).__name__} cannot be folded into the trees. Only StandardScaler, MinMaxScaler, "
            "MaxAbsScaler, RobustScaler, feature selectors, SimpleImputer and MissingIndicator can"
        )


def _scaling(scaler: Any, column: int) -> Function:
    """The scaler's own arithmetic, and so its very rounding, for one column."""
    single = copy.copy(scaler)
    vars(single).pop("feature_names_in_", None)
    for name, value in vars(scaler).items():
        if isinstance(value, np.ndarray) and name != "feature_names_in_" and value.shape == (scaler.n_features_in_,):
            setattr(single, name, value[column : column + 1])
    single.n_features_in_ = 1
    single._sklearn_output_config = {"transform": "default"}

    def scale(values: Array) -> Array:
        largest = np.finfo(np.float32).max
        scaled: Array = single.transform(np.clip(values, -largest, largest)[:, np.newaxis])[:, 0]
        return scaled.clip(-largest, largest)

    return scale


def _filled(fill: float, values: Array) -> Array:
    return np.where(np.isnan(values), values.dtype.type(fill), values)


def _indicated(values: Array) -> Array:
    return np.asarray(np.isnan(values), values.dtype)


def _imputed(imputer: Any, columns: list[Column]) -> list[Column]:
    marker = imputer.missing_values
    if isinstance(marker, str | int | float | np.number) and marker == marker:
        raise Error(f"its {type(imputer).__name__} takes {marker!r} for a missing value, and sapwood only NaN")
    if isinstance(imputer, impute.MissingIndicator):
        return [columns[at].then(_indicated) for at in imputer.features_]
    if any(isinstance(fill, str) for fill in imputer.statistics_):
        raise Error("its SimpleImputer fills in text, and only numbers can be folded into the trees")
    fills = imputer.statistics_.astype(np.float64)
    # It drops the columns that had no values, and casts the rest's fills to the training data's type.
    kept = np.flatnonzero(~np.isnan(fills) | imputer.keep_empty_features)
    cast = imputer.statistics_[kept].astype(getattr(imputer, "_fill_dtype", np.float64)).astype(np.float64)
    result = [columns[at].then(partial(_filled, fill)) for at, fill in zip(kept, cast, strict=True)]
    return result + (_imputed(imputer.indicator_, columns) if imputer.add_indicator else [])


def _side_by_side(step: Any, columns: list[Column]) -> list[Column]:
    if step.transformer_weights:
        raise Error(f"its {type(step).__name__} has transformer_weights, which cannot be folded into the trees")
    if isinstance(step, FeatureUnion):
        parts = [(part, columns) for _, part in step.transformer_list]
    else:
        positions = step._transformer_to_input_indices
        parts = [(part, [columns[at] for at in positions[name]]) for name, part, _ in step.transformers_]
    return [column for part, given in parts if given and part != "drop" for column in _after(part, given)]


def _after(step: Any, columns: list[Column]) -> list[Column]:
    """The columns that `step` makes of these."""
    if _does_nothing(step) or (type(step) is preprocessing.FunctionTransformer and step.func is None):
        return columns
    if isinstance(step, FrozenEstimator):
        return _after(step.estimator, columns)
    if isinstance(step, Pipeline):
        for _, part in step.steps:
            columns = _after(part, columns)
        return columns
    if isinstance(step, ColumnTransformer | FeatureUnion):
        return _side_by_side(step, columns)
    if isinstance(step, SelectorMixin):
        return [columns[at] for at in step.get_support(indices=True)]
    if isinstance(step, impute.SimpleImputer | impute.MissingIndicator):
        return _imputed(step, columns)
    _require(isinstance(step, _SCALERS), step)
    check_is_fitted(step)
    return [column.then(_scaling(step, at), scales=True) for at, column in enumerate(columns)]


def _names(known: Any, width: int, table: Table | None) -> list[str] | None:
    names = None if known is None else list(known)
    if table is None:
        return names
    # LightGBM writes a space in a name as an underscore.
    spellings = [names] if table.names is None else [table.names, [name.replace(" ", "_") for name in table.names]]
    if table.width != width or (names is not None and names not in spellings):
        raise Error("X does not have the columns that it was trained on, in their order")
    return table.names or names


def inputs_of(steps: list[Any], foreign: Foreign, table: Table | None) -> Inputs:
    """What the converted model takes: the columns that the first step was given, or else the estimator."""
    first = next((step for step in steps if hasattr(step, "n_features_in_")), None)
    width = foreign.n_features if first is None else first.n_features_in_
    names = _names(foreign.names if first is None else getattr(first, "feature_names_in_", None), width, table)
    columns = [Column(feature) for feature in range(width)]
    for step in steps:
        columns = _after(step, columns)
    if len(columns) != foreign.n_features:
        raise Error(f"its steps were read as giving {len(columns)} columns, but its trees take {foreign.n_features}")

    if table is not None and names is not None and table.names is not None:
        # A column that the steps drop may be no number at all, such as a name or a date.
        dropped = table.not_numeric().difference(column.feature for column in columns)
        position = {feature: at for at, feature in enumerate(sorted(set(range(width)) - dropped))}
        columns = [replace(column, feature=position[column.feature]) for column in columns]
        names, width = [names[feature] for feature in position], len(position)
        table = table.select(names)
    labels = {columns[at].feature: own for at, own in foreign.labels.items()}
    categories = [sorted(names_of(labels.get(feature, []), feature)) for feature in range(width)]
    rows = None if table is None else np.asarray(table.encode(categories), np.float32)
    precision = np.float32 if table is not None and table.is_float32() else np.float64
    return Inputs(columns=columns, names=names, categories=categories, labels=labels, precision=precision, rows=rows)
