"""A model's generated predictor: writing it, and checking it against the model."""

import os
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _core
from ._answers import Answering
from ._files import FilePath, encoded, refuse_overwriting
from ._notices import warn

Layout: TypeAlias = Literal["auto", "if-else", "table", "vector"]
Input: TypeAlias = Literal["float", "int32", "int16", "uint16", "int8", "uint8"]


@dataclass(frozen=True, kw_only=True)
class Verification:
    """What `verify` compared and measured. All after `function_flash_bytes` is known on microcontrollers only.

    Attributes
    ----------
    cpu, machine, layout : str
        What the predictor was compiled for, what ran it, and its layout.
    rows, mismatches : int
        The rows or windows that were compared, and those that differed.
    flash_bytes : int
        The predictor's code and constants.
    function_flash_bytes : dict
        By generated function: first `predict` alone, and then what each of the others adds to it.
    ram_bytes, stack_bytes : int or None
        Static data, state and stack together; and the stack alone.
    instructions_mean, instructions_max, cycles_mean, cycles_max : number or None
        For one prediction, and for windows one hop of pushes.
    cycles_are : str or None
        "counted" by a simulator, or "estimated" from the instructions that ran, for memory with no wait states.
    microseconds_mean, microseconds_max : float or None
        The cycles at the clock rate `mhz`.
    """

    cpu: str
    machine: str
    layout: str
    rows: int
    mismatches: int
    flash_bytes: int
    function_flash_bytes: dict[str, int]
    ram_bytes: int | None = None
    stack_bytes: int | None = None
    instructions_mean: float | None = None
    instructions_max: int | None = None
    cycles_mean: float | None = None
    cycles_max: int | None = None
    cycles_are: str | None = None
    microseconds_mean: float | None = None
    microseconds_max: float | None = None


def generate(
    model: Answering,
    path: FilePath,
    name: str | None,
    layout: Layout,
    input: Input | None,
    cpu: FilePath | None,
    test_vectors: Any,
    smooth: int | None,
) -> str:
    refuse_overwriting(path, test_vectors)
    rows = None
    if test_vectors is not None:
        rows = model._rows(test_vectors) if model.window is None else model._timeline(test_vectors).samples()
        if len(rows) == 0:
            raise _core.Error("test_vectors has no rows")
    cpu = None if cpu is None else os.fspath(cpu)
    used = model._file.generate(encoded(path), name, layout, input, cpu, rows, model._smoothing(smooth))
    if input not in (None, "float") and not model._file.description.ranges_known:
        warn(
            f"the model does not record its training values, so nothing shows that {input} holds them; "
            "pass the training data to convert as X"
        )
    return used


def verify(
    model: Answering,
    X: Any,
    cpu: FilePath | None,
    layout: Layout,
    input: Input | None,
    cc: FilePath,
    cflags: str,
    mhz: float | None,
    smooth: int | None,
) -> Verification:
    if mhz is not None and not 0 < mhz < float("inf"):
        raise _core.Error(f"mhz must be a number above 0, not {mhz}")
    cpu = None if cpu is None else os.fspath(cpu)
    data = model._rows(X) if model.window is None else model._timeline(X)
    fields = model._file.verify(
        data, cpu, layout, input, os.fspath(cc), cflags, mhz is not None, model._smoothing(smooth)
    )
    if first_mismatch := fields.pop("first_mismatch"):
        raise _core.Error(f"the predictor differs from the model on {fields['mismatches']} rows: {first_mismatch}")
    if reason := fields.pop("why_no_cycles", None):
        warn(f"cycles are not known: {reason}")
    elif mhz is not None:
        fields["microseconds_mean"] = fields["cycles_mean"] / mhz
        fields["microseconds_max"] = fields["cycles_max"] / mhz
    return Verification(**fields)
