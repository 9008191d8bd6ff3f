"""An estimator's parameters, as the text that the library's one table of settings reads."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from . import _core
from ._labels import text_of

RandomState: TypeAlias = int | np.random.RandomState | None


def _text(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Mapping):
        return ",".join(f"{text_of(key)}={number}" for key, number in value.items()) or "none"
    if np.ndim(value) == 1:
        return ",".join(map(str, value))
    return str(value)


def settings_of(parameters: Mapping[str, Any], random_state: RandomState, classes: Sequence[str]) -> dict[str, str]:
    settings = {name: _text(value) for name, value in parameters.items()}
    weights = parameters.get("class_weight")
    if isinstance(weights, Mapping) and set(classes) <= set(map(text_of, weights)):
        # A fold of the data may lack a class. With a weight for every other, that is no misspelling.
        settings["class_weight"] = _text({label: w for label, w in weights.items() if text_of(label) in classes})
    seed = random_state if isinstance(random_state, Integral) else check_random_state(random_state).randint(2**31)
    return settings | {"seed": str(seed)}


def threads_for(n_jobs: int | None) -> int:
    """None is all cores, or OMP_NUM_THREADS, which joblib and Dask set to share the cores among their workers."""
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) if limit.isdecimal() and int(limit) > 0 else _core.available_cores()
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise _core.Error(f"n_jobs is {n_jobs!r}, but must be None or a whole number other than 0")
    return int(n_jobs) if n_jobs > 0 else max(_core.available_cores() + 1 + int(n_jobs), 1)


def progress_report(verbose: int) -> Callable[[int, int], None] | None:
    """Prints a line whenever another tenth is done."""
    shown = 0

    def report(done: int, total: int) -> None:
        nonlocal shown
        if (tenths := 10 * done // max(total, 1)) > shown:
            shown = tenths
            print(f"sapwood: {done} of {total}", file=sys.stderr)

    return report if verbose else None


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
    for column in declared:
        if column not in positions or isinstance(column, bool | np.bool_):
            raise _core.Error(f"categorical_features has {column!r}, which is none of X's {width} columns")
    return [positions[column] for column in declared]
