"""Raw samples in arrays and data frames, as the log that the library cuts into recordings."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy.sparse import issparse

from . import _core
from ._core import Targets
from ._files import UNKNOWN_LABEL, paths_in
from ._labels import class_numbers, is_missing, text_of
from ._logs import LogForm, read_for_model, read_for_training
from ._names import find_columns, find_names, names_columns, require_name
from ._notices import warn
from ._tree import Array


@dataclass(frozen=True, eq=False)
class Recordings:
    """Samples, with what tells their recordings apart. A model that takes windows takes this wherever it takes X.

    Each parameter after X is a column's name, or has a value for each sample, or one for each table.

    Parameters
    ----------
    X : data frame, array, list of those, or paths
        A row for each sample. A list, or an array of three dimensions, has a table for each recording. Files and
        folders are read as by `read_recordings`.
    y, sample_weight : optional
        The samples' labels or values, and their weights.
    recording : optional
        A new value starts a new recording.
    groups : optional
        So does a new value of this. Recordings with the same value are held out together.
    time : optional
        Numbers, dates or durations. A column that is named like a time is found without it.
    """

    X: Any
    y: Any = None
    sample_weight: Any = None
    _: KW_ONLY
    recording: Any = None
    groups: Any = None
    time: Any = None
    _form: LogForm | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Windows:
    """What a model sees in some recordings. Each array has a row for each window, in the order of the predictions.

    Attributes
    ----------
    features : array
        A column for each of the model's `features`: the very integers that generated code computes.
    recording : array
        The value of `recording`, or the file's name, or else the table's position in X.
    first_sample : array
        Counted from the recording's start.
    targets, weights : array or None
        With y: the commonest label, which is None if the model lacks it, or the mean; and the mean weight.
    """

    features: Array
    recording: Array
    first_sample: Array
    targets: Array | None
    weights: Array | None


def array_of(values: Any) -> Array:
    """With None or NaN where a series has a null."""
    series = nw.from_native(values, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series):
        return np.asarray(values)
    array = np.asarray(series.to_numpy())
    return np.where(series.is_null().to_numpy(), np.array(None), array) if array.dtype == object else array


def numbers_in(values: Array, name: str) -> Array:
    """Dates and durations become seconds."""
    if values.dtype.kind in "mM":
        return np.asarray((values - np.zeros((), values.dtype)) / np.timedelta64(1, "s"))
    try:
        return np.ascontiguousarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise _core.Error(f"{name} must hold numbers: {error}") from None


def _is_text(values: Array) -> bool:
    first = next((value for value in values if not is_missing(value)), 0) if values.dtype == object else 0
    return values.dtype.kind in "US" or not isinstance(first, int | float | np.number | np.bool_)


def coded(values: Array) -> tuple[Array, Array]:
    """The different values in order, and each row's position among them, which is NaN where it has none."""
    present = np.asarray(values == values)
    if values.dtype == object:
        present &= np.not_equal(values, np.array(None))
    kept = values[present]
    # Values come in long runs, so only the first of each is sorted.
    firsts = np.flatnonzero(np.concatenate([[len(kept) > 0], kept[1:] != kept[:-1]]))
    different, positions = np.unique(kept[firsts], return_inverse=True)
    codes = np.full(len(values), np.nan)
    codes[present] = np.repeat(positions, np.diff(firsts, append=len(kept)))
    return different, codes


def _columns_of(table: Any) -> tuple[dict[str, Array], bool]:
    """Also whether they have names of their own."""
    if nw.dependencies.is_into_dataframe(table):
        frame = nw.from_native(table, eager_only=True)
        named = all(isinstance(name, str) for name in frame.columns)
        columns = [array_of(series.to_native()) for series in frame.iter_columns()]
        return {name if named else f"c{at}": columns[at] for at, name in enumerate(frame.columns)}, named
    values = table.toarray() if issparse(table) else array_of(table)
    if values.ndim not in (1, 2):
        raise _core.Error(f"a table of samples has one or two dimensions, and this has {values.ndim}")
    return {f"c{at}": column for at, column in enumerate(np.atleast_2d(values.T))}, False


def _tables_in(X: Any) -> list[Any]:
    """A list of lists is one table, as in scikit-learn."""
    if isinstance(X, list | tuple):
        return list(X) if X and ((hasattr(X[0], "shape") and np.ndim(X[0]) > 0) or np.ndim(X[0]) == 2) else [X]
    return list(X) if getattr(X, "ndim", 2) == 3 else [X]


class Samples:
    """Hands out the columns of some Recordings, each once. `trained` names those to use where the user names none."""

    def __init__(self, given: Recordings, trained: _core.Description | None = None) -> None:
        tables, named = zip(*map(_columns_of, _tables_in(given.X)), strict=True)
        for at, table in enumerate(tables):
            if odd := sorted(table.keys() ^ tables[0].keys()):
                raise _core.Error(f"only one of the tables 0 and {at} has the column {odd[0]!r}; all need the same")
        self._named = all(named)
        self._lengths = [len(next(iter(table.values()), ())) for table in tables]
        self._columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        self._rows = sum(self._lengths)
        if self._rows == 0:
            raise _core.Error("X has no samples")
        self._form = given._form if given._form is not None and given._form.rows == self._rows else None
        self._read_as = given._form
        self._taken: set[str] = set()
        self.unknown_labels: list[object] = []
        known = trained.recordings if trained else None
        self._recording_name, recording = self._take(given.recording, "recording", known.recording if known else "")
        self._group_name, groups = self._take(given.groups, "groups", known.group if known else "")
        time_name, time = self._take(given.time, "time", known.time if known else "")
        self.log = self._start_log(recording, groups)
        if time is not None:
            self.log.set_time(time_name or "time", numbers_in(time, "time"), time.dtype.kind in "mM")
        _, weights = self._take(given.sample_weight, "sample_weight")
        if weights is not None:
            self.log.set_weights(numbers_in(weights, "sample_weight"))
        self.target_names, self.targets = self._take_targets(given.y)
        unused = find_names([*trained.targets, *known.ignored] if trained and known else [], list(self._columns))
        self._taken.update(filter(None, unused))

    def describe_columns(self, description: _core.Description, columns: _core.RecordingColumns) -> None:
        """Gives a new model the timeline's `columns`, and what else it needs to read more such samples."""
        columns.recording, columns.group = self._recording_name, self._group_name
        if self._read_as is not None:
            columns.ignored, description.form = self._read_as.ignored, self._read_as.table_form
        description.recordings = columns

    def add_training_channels(self, chosen: Sequence[str] | None) -> None:
        chosen = [chosen] if isinstance(chosen, str) else chosen
        if chosen is None and self._form is not None:
            chosen = [name for name in self._form.channels if name in self._columns] or None
        if chosen is None:
            self._refuse_namesakes()
        if chosen is not None or not self._named:
            names = self._free() if chosen is None else [self._name(name, "a channel") for name in chosen]
            self._add_channels({name: name for name in names})
        for name in self._free():
            values = self._columns[name]
            if not _is_text(values):
                self.log.add_column(name, numbers_in(values, f"column {name!r}"), False, values.dtype.kind in "mM")
            elif chosen is None:
                warn(f"left out {name!r}: it is text. To use it, give it to y=, recording= or groups=")

    def add_model_channels(self, channels: Sequence[str]) -> None:
        """By name. Where X or the model has no names, in order."""
        numbered = all(re.fullmatch(r"c?\d+", name) for name in channels)
        found = find_columns(channels, list(self._columns))
        if self._named and (not numbered or None not in found):
            if None in found:
                raise _core.Error(f"X has no column {channels[found.index(None)]!r} for a channel")
            self._add_channels(dict(zip(channels, filter(None, found), strict=True)))
        elif len(free := self._free()) == len(channels):
            self._add_channels(dict(zip(channels, free, strict=True)))
        else:
            raise _core.Error(f"X has {len(free)} columns, but the model takes {len(channels)} channels")
        self.add_training_channels(chosen=())

    def add_labels(self, classes: Array | None) -> Array:
        """Returns the classes: those given, or else those found. Any other label gets the number after their last."""
        if len(self.targets) != 1:
            raise _core.Error("a classifier takes one label for each sample")
        found, codes = coded(self.targets[0])
        if classes is None:
            classes = found
        numbers, self.unknown_labels = class_numbers(found, codes, classes)
        self.log.add_target(numbers)
        self.log.n_classes = len(classes)
        return classes

    def add_outputs(self) -> None:
        for values in self.targets:
            self.log.add_target(numbers_in(values, "y"))

    def _refuse_namesakes(self) -> None:
        """A series called "y" may be made from X's column of that name, or that column may be the y axis."""
        for name, values in zip(self.target_names, self.targets, strict=False):
            column = self._columns.get(name, values)
            if not _is_text(column) and not np.array_equal(coded(column)[1], coded(values)[1], equal_nan=True):
                raise _core.Error(
                    f"y is called {name!r}, but differs from X's column of that name. If the column is a channel, "
                    "rename y; otherwise drop the column"
                )

    def _free(self) -> list[str]:
        return [name for name in self._columns if name not in self._taken]

    def _name(self, name: str, role: str) -> str:
        """As X spells it."""
        return require_name(name, list(self._columns), f"X has no column {name!r} for {role}")

    def _column(self, name: str) -> Array:
        self._taken.add(name)
        return self._columns[name]

    def _add_channels(self, columns: dict[str, str]) -> None:
        for channel, name in columns.items():
            self.log.add_column(channel, numbers_in(self._column(name), f"column {name!r}"), True, False)

    def _take(self, given: Any, role: str, usual: str = "") -> tuple[str, Array | None]:
        """A name, which may be empty, and a value for each sample."""
        if given is None and not (usual and self._named and find_names([usual], list(self._columns))[0]):
            return "", None
        if given is None or isinstance(given, str):
            name = self._name(given or usual, role)
            return name, self._column(name)
        name = getattr(given, "name", "")
        name = name if isinstance(name, str) else ""
        self._taken.add(name)
        in_parts = isinstance(given, list | tuple) and len(given) == len(self._lengths) and np.ndim(given[0]) > 0
        values = np.concatenate([array_of(part) for part in given]) if in_parts else array_of(given)
        if values.ndim > (2 if role == "y" else 1) or values.shape[:1] not in [(self._rows,), (len(self._lengths),)]:
            raise _core.Error(f"{role} has the shape {values.shape}, but X has {self._rows} samples")
        return name, values if len(values) == self._rows else np.repeat(values, self._lengths, axis=0)

    def _take_targets(self, y: Any) -> tuple[list[str], list[Array]]:
        """The names are empty unless every target has one."""
        if nw.dependencies.is_into_dataframe(y):
            y = [series.to_native() for series in nw.from_native(y, eager_only=True).iter_columns()]
        elif not (self._named and names_columns(y, list(self._columns))):
            y = [] if y is None else [y]
        taken = [self._take(target, "y") for target in y]
        columns = [column for _, values in taken if values is not None for column in np.atleast_2d(values.T)]
        return [name for name, _ in taken] if all(name for name, _ in taken) else [], columns

    def _start_log(self, recording: Array | None, groups: Array | None) -> _core.Log:
        tables = np.repeat(np.arange(len(self._lengths)), self._lengths)
        keys = [
            tables,
            *(
                self._continued(values, role)
                for role, values in [("recording", recording), ("groups", groups)]
                if values is not None
            ),
        ]
        starts = np.flatnonzero(np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0))
        #: For each of the log's recordings.
        self.recordings: Array = (tables if recording is None else recording)[starts]
        # Numbered as they appear, as the command does.
        numbers: dict[float, int] = {}
        recordings = [
            (text_of(name), int(row), numbers.setdefault(keys[-1][row], len(numbers)))
            for name, row in zip(self.recordings, starts, strict=True)
        ]
        log = _core.log(self._rows, recordings, self._form is not None, groups is not None)
        if groups is not None:
            names = coded(groups)[0]
            log.group_names = [text_of(names[int(code)]) for code in numbers]
        if self._form is not None:
            log.has_names, log.after_blanks = self._form.has_names, self._form.after_blanks
            log.after_restarts = self._form.after_restarts
        return log

    @staticmethod
    def _continued(values: Array, role: str) -> Array:
        """A code for each value. A missing one continues the one before it."""
        codes = coded(values)[1]
        if np.isnan(codes[0]):
            raise _core.Error(f"{role} is missing for the first sample")
        return np.asarray(codes[np.maximum.accumulate(np.where(np.isnan(codes), 0, np.arange(len(codes))))])


def _roles(given: Recordings) -> dict[str, Any]:
    return {role: getattr(given, role) for role in ("y", "sample_weight", "recording", "groups", "time")}


def for_training(given: Recordings, task: str, channels: Sequence[str] | None) -> Recordings:
    """With the samples in place of any files and folders."""
    if not paths_in(given.X):
        return given
    return Recordings(**read_for_training(given.X, _roles(given) | {"channels": channels}, task))


def cut_for_model(
    X: Any,
    description: _core.Description,
    window: tuple[int, int],
    classes: Array,
    *,
    targets: Targets = Targets.unused,
) -> tuple[_core.Timeline, Samples]:
    """X may be Recordings, whose y defaults to what training used. Warns of whatever was left out or assumed."""
    assert description.recordings is not None
    given, with_targets = X if isinstance(X, Recordings) else Recordings(X), targets != Targets.unused
    if paths_in(given.X):
        given = Recordings(**read_for_model(given.X, _roles(given), description, classes, targets))
    elif with_targets and given.y is None:
        given = replace(given, y=description.targets[0] if len(description.targets) == 1 else description.targets)
    samples = Samples(given, description)
    samples.add_model_channels(description.recordings.channels)
    if with_targets and len(samples.targets) != len(description.targets):
        raise _core.Error(f"the model has {len(description.targets)} targets, and y has {len(samples.targets)}")
    if with_targets and len(classes):
        samples.add_labels(classes)
        # The reader has already named the label that this stands for.
        if targets == Targets.scored and samples.unknown_labels not in ([], [UNKNOWN_LABEL]):
            warn(f"{samples.unknown_labels[0]!r} is not one of the model's classes; such windows count as wrong")
    elif with_targets:
        samples.add_outputs()
    timeline = _core.cut_like(samples.log, description.recordings, *window)
    for note in timeline.notes:
        warn(note)
    return timeline, samples


def windows_of(file: _core.ModelFile, X: Any, classes: Array, threads: int, *, with_targets: bool = False) -> Windows:
    wanted = Targets.scored if with_targets else Targets.unused
    timeline, samples = cut_for_model(X, file.description, _core.window_of(file), classes, targets=wanted)
    features, values, weights, recordings, first_samples, notes = _core.windows(file, timeline, threads)
    for note in notes:
        warn(note)
    if len(recordings) == 0:
        raise _core.Error(f"X has no whole window of {timeline.window[0]} samples" + " with a target" * with_targets)
    targets = None
    if with_targets and not len(classes):
        targets = values[0] if len(values) == 1 else values.T
    elif with_targets:
        if samples.unknown_labels:
            classes = np.append(classes.astype(object), np.array(None))
        targets = classes[values[0].astype(np.intp)]
    return Windows(
        features=features.T,
        recording=samples.recordings[recordings],
        first_sample=first_samples.astype(np.intp),
        targets=targets,
        weights=weights if len(weights) else None,
    )
