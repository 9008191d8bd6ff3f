"""The memory that training needs, from the data's shape alone."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._settings import settings_of

#: The limits of the model format, beyond which not even names are made.
_MOST = {"features": 2**24, "classes or outputs": 2**16 - 1}


class Plan(NamedTuple):
    """What `plan` found, for one thread.

    Attributes
    ----------
    min_workspace_bytes : int
        The least memory in which the model can be trained.
    fast_workspace_bytes : int
        The memory for full speed.
    max_model_bytes : int
        A bound on the model's size, whatever the data.
    """

    min_workspace_bytes: int
    fast_workspace_bytes: int
    max_model_bytes: int


def plan(
    rows: int,
    features: int,
    *,
    classes: int | None = None,
    outputs: int = 1,
    kind: str = "forest",
    weighted: bool = False,
    categorical: bool = False,
    validation_rows: int = 0,
    **parameters: Any,
) -> Plan:
    """The memory that training needs, as `sapwood plan` gives it.

    Parameters
    ----------
    rows, features : int
        The shape of the training data.
    classes : int, optional
        Without it, the task is to regress.
    outputs : int
        A regressor's outputs.
    kind : str
        As the command's `--model`, such as "forest" or "boost".
    weighted, categorical : bool
        Whether the rows have weights; whether some features are categories.
    validation_rows : int
        The rows of a separate validation set.
    **parameters
        The trees' parameters, by scikit-learn's names, such as `max_depth`.
    """
    width = outputs if classes is None else classes
    counts = {"rows": rows, "features": features, "classes or outputs": width, "validation_rows": validation_rows}
    for name, count in counts.items():
        least, most = int(name != "validation_rows"), _MOST.get(name, 2**32 - 1)
        if not isinstance(count, Integral) or not least <= int(count) <= most:
            raise _core.Error(f"{name} is {count!r}, but must be a whole number from {least} to {most}")
    if classes is not None and outputs != 1:
        raise _core.Error("outputs is for a regressor")
    parameters.pop("random_state", None)
    settings = settings_of(parameters, 0, _core.default_description(features, 1), np.arange(classes or 0))
    return Plan(
        *_core.plan(
            kind,
            rows,
            features,
            width,
            classes is not None,
            bool(weighted),
            bool(categorical),
            validation_rows,
            settings,
        )
    )
