"""An estimator's parameters, as the values that the library's one table of settings takes."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from . import _core
from ._labels import text_of
from ._names import find_columns, find_names
from ._tree import Array

RandomState: TypeAlias = int | np.random.RandomState | None
SettingValue: TypeAlias = bool | int | float | str | list[float]


def _value(value: Any) -> SettingValue:
    """Words, and whatever the library has no type for, go as text, so that it can say what it expected."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral) and 0 <= int(value) < 2**64:
        return int(value)
    if isinstance(value, float):
        return float(value)
    # A float32 goes by its digits, so that 0.1 stays 0.1.
    return "none" if value is None else str(value)


def _class_weights(given: Mapping[Any, Any], classes: Array) -> list[float]:
    """A weight for each class. A key is equal to its label, as 1 is to True and to 1.0, or is spelled like it."""
    labels = classes.tolist()
    numbers: dict[Any, int] = {text_of(label): at for at, label in enumerate(labels)}
    numbers |= {label: at for at, label in enumerate(labels)}
    spellings = find_names([text_of(key) for key in given], [text_of(label) for label in labels])
    found = {key: numbers.get(key, numbers.get(spelling)) for key, spelling in zip(given, spellings, strict=True)}
    weights = {at: given[key] for key, at in found.items() if at is not None}
    # A fold of the data may lack a class. With a weight for every other, that is no misspelling.
    if len(weights) < len(labels) and (unknown := [key for key, at in found.items() if at is None]):
        shown = ", ".join(map(repr, labels[:30]))
        raise _core.Error(f"class_weight: {text_of(unknown[0])!r} is not one of the classes: {shown}")
    if not all(isinstance(weight, Real) for weight in weights.values()):
        raise _core.Error("class_weight: a weight is not a number")
    return [float(weights.get(at, 1)) for at in range(len(labels))]


def _directions(given: Any, features: Sequence[str]) -> SettingValue:
    """A direction for each feature, from a list or a dictionary."""
    if isinstance(given, Mapping):
        if not given:
            return "none"
        found = find_columns([str(name) for name in given], features)
        if None in found:
            raise _core.Error(f"monotonic_cst: {list(given)[found.index(None)]!r} is not one of the features")
        by_feature = dict(zip(found, given.values(), strict=True))
        given = [by_feature.get(name, 0) for name in features]
    if strays := [direction for direction in given if not isinstance(direction, Real)]:
        raise _core.Error(f"monotonic_cst: {strays[0]!r} is not -1, 0 or 1")
    return [float(direction) for direction in given]


def settings_of(
    parameters: Mapping[str, Any], random_state: RandomState, description: _core.Description, classes: Array
) -> dict[str, SettingValue]:
    """Dictionaries are resolved here, by position, since a label or a name may hold any character."""
    settings = {name: _value(value) for name, value in parameters.items()}
    if isinstance(weights := parameters.get("class_weight"), Mapping) and len(classes):
        settings["class_weight"] = _class_weights(weights, classes) if weights else "none"
    if isinstance(directions := parameters.get("monotonic_cst", "none"), Mapping) or np.ndim(directions) == 1:
        settings["monotonic_cst"] = _directions(directions, description.features)
    seed = random_state if isinstance(random_state, Integral) else check_random_state(random_state).randint(2**31)
    return settings | {"seed": _value(seed)}


def features_drawn(max_features: Any, width: int) -> int:
    return _core.features_drawn(_value(max_features), width)


def declared_columns(declared: Any, names: list[str] | None, width: int) -> list[int]:
    """The positions that `categorical_features` gives: by name, by position, or as a mask."""
    if declared is None or (isinstance(declared, str) and declared == "from_dtype"):
        return []
    if np.ndim(declared) != 1:
        raise _core.Error(f"categorical_features is {declared!r}, but must be a list of names or positions, or a mask")
    if np.asarray(declared).dtype == bool and len(declared) == width:
        return [int(column) for column in np.flatnonzero(declared)]
    positions: dict[Any, int] = {column: column for column in range(width)}
    positions |= {name: column for column, name in enumerate(names or [])}
    spelled = [column for column in declared if isinstance(column, str)]
    positions |= {
        given: positions[name] for given, name in zip(spelled, find_names(spelled, names or []), strict=True) if name
    }
    for column in declared:
        if column not in positions or isinstance(column, bool | np.bool_):
            raise _core.Error(f"categorical_features has {column!r}, which is none of X's {width} columns")
    return [positions[column] for column in declared]
