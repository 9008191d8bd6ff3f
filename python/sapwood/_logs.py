"""Files of recordings, as the data frame and the series that Recordings holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._files import classes_in, read, targets_in
from ._tree import Array

_DAY = 86_400


@dataclass(frozen=True, kw_only=True)
class LogForm:
    """What the files showed beside their values, and what cutting them into recordings goes by."""

    #: The rest holds only while X has as many.
    rows: int
    has_names: bool
    after_blanks: list[int]
    after_restarts: list[int]
    channels: list[str]
    ignored: list[str]
    table_form: tuple[Any, ...]


def _values(values: Array, is_date: bool) -> Array:
    """The library has dates and times of day as seconds."""
    if not is_date:
        return values
    present = ~np.isnan(values)
    whole, part = np.divmod(np.where(present, values, 0), 1)
    durations = whole.astype("m8[s]") + np.round(part * 1e6).astype("m8[us]")
    durations[~present] = np.timedelta64("NaT", "us")
    return np.asarray(durations if np.abs(whole).max() <= _DAY else np.datetime64(0, "us") + durations)


def _parts(fields: dict[str, Any], classes: Array) -> dict[str, Any]:
    import pandas

    names, firsts, groups = zip(*fields["recordings"], strict=True)
    lengths = np.diff(firsts, append=fields["rows"])

    def for_each_sample(values: Any, name: str) -> Any:
        return pandas.Series(pandas.Categorical(values).repeat(lengths), name=name or None)

    columns, group_names, time = fields["description"].recordings, fields["group_names"], fields["time"]
    return {
        "X": pandas.DataFrame({name: _values(values, is_date) for name, values, _, is_date in fields["columns"]}),
        "y": targets_in(fields, classes),
        "sample_weight": fields["weights"] if len(fields["weights"]) else None,
        "recording": for_each_sample(names, columns.recording),
        "groups": for_each_sample([group_names[at] for at in groups], columns.group) if group_names else None,
        "time": None if time is None else pandas.Series(_values(time[1], time[3]), name=time[0]),
        "_form": LogForm(
            rows=fields["rows"],
            has_names=fields["has_names"],
            after_blanks=fields["after_blanks"],
            after_restarts=fields["after_restarts"],
            table_form=fields["description"].form,
            channels=[name for name, _, is_chosen, _ in fields["columns"] if is_chosen],
            ignored=columns.ignored,
        ),
    }


def read_for_training(source: Any, options: Mapping[str, Any], task: str | None) -> dict[str, Any]:
    """The arguments of Recordings."""
    fields = read(_core.training_log, source, options, task)
    return _parts(fields, classes_in(fields["description"]))


def read_for_model(
    source: Any, options: Mapping[str, Any], description: _core.Description, classes: Array, targets: _core.Targets
) -> dict[str, Any]:
    """The same."""
    return _parts(read(_core.model_log, source, options, description, targets), classes)
