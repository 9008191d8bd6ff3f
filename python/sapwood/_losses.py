"""Boosting's loss on its training rows, stage by stage.

Measuring it would slow every fit for the few that read it. So a fit only keeps a copy of its rows, which is let go once
the losses have been measured. A pickle has the losses, and never the rows.
"""

import threading
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from . import _core
from ._estimator import Examples
from ._settings import SettingValue
from ._tree import Array

#: Measuring returns to Python, where Ctrl-C is noticed, after about this many walks of a tree.
_WALKS_AT_ONCE = 20_000_000

#: The latest copy of each shape and type. Fits on one table, as in a search or for several targets, share it.
_COPIES: WeakValueDictionary[tuple[Any, ...], Array] = WeakValueDictionary()
_MEASURING = threading.Lock()


def _copy_of(role: str, values: Array, dtype: Any) -> Array:
    copy = values.astype(dtype)
    key, bits = (role, copy.shape, copy.dtype), f"u{copy.itemsize}"
    known = _COPIES.get(key)
    if known is not None and np.array_equal(known.view(bits), copy.view(bits)):
        return known
    _COPIES[key] = copy
    return copy


class LossHistory:
    """The losses of the stages that one call of `fit` added."""

    def __init__(self, examples: Examples, has_validation: bool) -> None:
        features, targets, weights = examples.features, examples.targets, examples.weights
        assert targets is not None
        #: The caller may change the arrays that it gave.
        self._arrays: tuple[Array, Array, Array | None] | None = (
            _copy_of("features", features, np.float32 if features.itemsize > 4 else features.dtype),
            _copy_of("targets", targets, targets.dtype),
            None if weights is None else _copy_of("weights", weights, weights.dtype),
        )
        self._has_validation = has_validation
        self._meter: _core.StageLosses | None = None
        self._losses: Array = np.empty((0, 3))
        #: False while a monitor sees the fit, to which stages may still be added.
        self.is_complete = False

    def __getstate__(self) -> dict[str, Any]:
        """The estimator has called `of` first."""
        return vars(self) | {"_arrays": None, "_meter": None}

    def of(self, file: _core.ModelFile, settings: dict[str, SettingValue], stages: range, threads: int) -> Array:
        """A row for each stage: on the rows that it drew, on those left out, and for the first on those before it."""
        with _MEASURING:
            if len(self._losses) < len(stages):
                self._measure(file, settings, stages, threads)
            if self.is_complete:
                self._arrays = self._meter = None
            return self._losses[: len(stages)]

    def _measure(self, file: _core.ModelFile, settings: dict[str, SettingValue], stages: range, threads: int) -> None:
        assert self._arrays is not None
        # It is put back only once all is done, so that an interrupted measurement starts again.
        meter, self._meter = self._meter, None
        if meter is None:
            # Separate validation rows mean that none of these was held out.
            held_out: dict[str, SettingValue] = {"n_iter_no_change": "none"} if self._has_validation else {}
            meter = _core.StageLosses(_core.Rows(file.description, *self._arrays), settings | held_out)
        step = max(_WALKS_AT_ONCE * file.n_stages // (file.n_trees * len(self._arrays[0])), 1)
        starts = stages[len(self._losses) :: step]
        parts = [meter.measure(file, first, min(first + step, stages.stop), threads) for first in starts]
        self._meter, self._losses = meter, np.concatenate([self._losses, *parts])
