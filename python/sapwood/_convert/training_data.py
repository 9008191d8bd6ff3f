"""The table that a saved model was trained on, for the command: its columns as the model saw them, and its labels."""

from typing import Any

import numpy as np
import pandas
from scipy.optimize import linear_sum_assignment

from .._core import Error
from .._model import Model
from .._names import find_columns, require_name


def _booster(source: Any) -> Any:
    return source.get_booster() if hasattr(source, "get_booster") else getattr(source, "booster_", source)


def _own_names(source: Any) -> list[str] | None:
    booster = _booster(source)
    if hasattr(booster, "feature_name"):
        names: list[str] = booster.feature_name()
        return None if names == [f"Column_{at}" for at in range(len(names))] else names
    own = getattr(booster, "feature_names", getattr(source, "feature_names_in_", None))
    return None if own is None else list(own)


def _with_categories(X: pandas.DataFrame, source: Any) -> pandas.DataFrame:
    """A CSV does not say which numbers were categories, but the model does."""
    booster = _booster(source)
    types = getattr(booster, "feature_types", None) if getattr(booster, "feature_names", None) else None
    known = [set(labels) for labels in getattr(booster, "pandas_categorical", None) or []]
    for at in range(X.shape[1]):
        column = X.iloc[:, at]
        if not pandas.api.types.is_numeric_dtype(column):
            X.isetitem(at, column.astype("category"))
        elif (types and types[at] == "c") or (known and set(column.dropna()) in known):
            values = np.unique(column.dropna())
            X.isetitem(at, pandas.Categorical(column, values.astype(int) if (values % 1 == 0).all() else values))
    return X


def read_training_data(path: str, target: str | None, source: Any) -> tuple[pandas.DataFrame, Any]:
    """X and y. pandas reads them, since the source saw doubles, of which sapwood's own reader keeps only float32."""
    try:
        X = pandas.read_csv(path, low_memory=False)
    except ValueError as error:
        raise Error(f"cannot read {path}: {str(error).strip()}") from None
    y = None if target is None else X.pop(require_name(target, list(X), f"{path} has no column {target!r}"))
    if (names := _own_names(source)) is not None:
        found = find_columns(names, list(X))
        if None in found:
            raise Error(f"{path} has no column {names[found.index(None)]!r}, which is one of the model's features")
        # LightGBM checks no names, and has put underscores for their spaces.
        X = X[found] if hasattr(_booster(source), "feature_name") else X[found].set_axis(names, axis=1)
    return _with_categories(X, source), y


def labels_in(y: Any, model: Model, X: pandas.DataFrame) -> list[Any] | None:
    """What the model's class numbers stand for, if y has other values: y's in order, as a LabelEncoder numbers them."""
    labels, codes = np.unique(y.dropna(), return_inverse=True)
    classes = model.classes.tolist()
    if classes != list(range(len(classes))) or set(labels.tolist()) <= set(classes):
        return None
    if len(labels) != len(classes):
        raise Error(f"the column {y.name!r} has {len(labels)} labels, but the model has {len(classes)} classes")
    counts = np.zeros((len(labels), len(labels)))
    np.add.at(counts, (model.predict(X[y.notna()]).astype(int), codes), 1)
    numbers, best = linear_sum_assignment(counts, maximize=True)
    if counts[numbers, best].sum() > counts.trace():
        raise Error(
            f"the model's classes do not seem to be the labels of {y.name!r} in sorted order. Give each with --class; "
            f"its predictions suggest the order {', '.join(map(repr, labels[best].tolist()))}"
        )
    return list(labels.tolist())
