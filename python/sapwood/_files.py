"""Calls the command's readers of tables and recordings, in Python's spelling."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import numpy as np
from scipy.sparse import csr_matrix, issparse

from . import _core
from ._labels import labels_of, text_of
from ._notices import warn
from ._threads import threads_for
from ._tree import Array

FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Sequence[str] | None

#: The key, in a data frame's `attrs`, of how its file was saved. A model that is trained on it keeps that.
FORM = "sapwood_form"
#: What y holds in place of a label that the model lacks.
UNKNOWN_LABEL = "(unknown)"


class TableOptions(TypedDict, total=False):
    """How a file is saved."""

    header: bool | None
    separator: str | None
    decimal: str | None
    thousands: str | None
    skip_rows: int
    units_row: bool
    encoding: str | None
    missing: str | float | Sequence[str | float] | None
    skip_bad_rows: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """What `read_table` found in a file.

    Attributes
    ----------
    X : pandas.DataFrame
        The features: float32, or categorical.
    y : pandas.Series, pandas.DataFrame or None
        Labels or values; a data frame for several outputs. A label that the model lacks is "(unknown)".
    sample_weight, groups : array or None
        A value for each row.
    task : str
        "classify", "regress", or "none" without a target.
    """

    X: Any
    y: Any
    sample_weight: Any
    groups: Any
    task: str


_LISTS = ("target", "ignore", "categorical", "channels", "features")
#: `fit` and a model's methods have scikit-learn's names for these roles.
_ROLES = {"y": "target", "sample_weight": "weight", "groups": "group"}
_OPTIONS = [*_LISTS, "weight", "group", "recording", "time", *TableOptions.__annotations__]
#: For the command's options in the library's messages.
_SPELLINGS = {"--" + name.replace("_", "-"): name + "=" for name in _OPTIONS} | {
    "--no-header": "header=False",
    "--header": "header=True",
    "--units-row": "units_row=True",
    "--task classify": 'task="classify"',
    "--task regress": 'task="regress"',
    "--channel": "channels=",
    "--feature": "features=",
    "--skip-bad-rows": "skip_bad_rows=True",
}
_OPTION = re.compile(rf"(?<![\w'-])({'|'.join(_SPELLINGS)})(?![\w-])")


def encoded(path: FilePath) -> bytes:
    """As the library takes a path, to which "-" would be a standard stream."""
    text = os.fsencode(path)
    if b"\0" in text:
        raise _core.Error(f"{path!r} has a null character")
    return b"./-" if text == b"-" else text


def paths_in(X: Any) -> list[FilePath]:
    """Empty unless X is a path, or a list of them."""
    given = list(X) if isinstance(X, list | tuple) and X and isinstance(X[0], str | os.PathLike) else [X]
    return given if all(isinstance(path, str | os.PathLike) for path in given) else []


def refuse_overwriting(output: FilePath, inputs: Any) -> None:
    if Path(output).exists() and any(Path(path).exists() and Path(path).samefile(output) for path in paths_in(inputs)):
        raise _core.Error(f"{output} is an input, and would be overwritten; name another output")


def _respelled(message: object, options: Mapping[str, Any]) -> str:
    spellings = _SPELLINGS | {f"--{role}": f"{name}=" for name, role in _ROLES.items() if name in options}
    return _OPTION.sub(lambda option: spellings[option[0]], str(message))


def _input(source: Any, options: Mapping[str, Any]) -> _core.Input:
    if not (paths := paths_in(source)):
        raise _core.Error(f"expected a path, or a list of paths, and got a {type(source).__name__}")
    for path in paths:
        Path(path).stat()  # raises FileNotFoundError, as open() would
    given: dict[str, Any] = {"threads": threads_for(None)}
    for name, value in options.items():
        if name in (*_ROLES, "recording", "time") and not isinstance(value, str | list | None):
            raise _core.Error(f"with a file, {name} is the name of one of its columns")
        if value is not None:
            role = _ROLES.get(name, name)
            given[role] = [value] if role in _LISTS and isinstance(value, str) else value
    if "missing" in given:
        given["missing"] = [text_of(value) for value in np.array(given["missing"], object).flat]
    return _core.input(list(map(encoded, paths)), given)


def read(
    reader: Callable[..., dict[str, Any]], source: Any, options: Mapping[str, Any], *arguments: Any
) -> dict[str, Any]:
    """What one of the library's readers gives for `options`, which has TableOptions and the columns' roles."""
    try:
        fields = reader(_input(source, options), *arguments)
    except _core.Error as error:
        raise _core.Error(_respelled(error, options)) from None
    for note in fields["notes"]:
        warn(_respelled(note, options))
    return fields


def with_gaps(answers: Any, gaps: list[int]) -> Any:
    """With a blank before each of these rows: NaN among floats, an empty row in a sparse matrix, and otherwise None."""
    if not gaps:
        return answers
    if isinstance(answers, tuple):
        return tuple(with_gaps(part, gaps) for part in answers)
    if isinstance(answers, Iterator):
        return (with_gaps(stage, gaps) for stage in answers)
    if issparse(answers):
        starts = np.insert(answers.indptr, gaps, answers.indptr[gaps])
        return csr_matrix((answers.data, answers.indices, starts), shape=(len(starts) - 1, answers.shape[1]))
    if answers.dtype.kind == "f":
        return np.insert(answers, gaps, np.nan, axis=0)
    return np.insert(answers.astype(object), gaps, np.array(None), axis=0)


def classes_in(description: _core.Description) -> Array:
    """Labels that are fractions stay text, since scikit-learn takes no such numbers for classes."""
    classes = labels_of(description.classes, description.classes_are_text)
    return np.array(description.classes, dtype=object) if classes.dtype.kind == "f" and (classes % 1).any() else classes


def targets_in(fields: Mapping[str, Any], classes: Array) -> Any:
    """A series of labels or values, a data frame of several outputs, or None."""
    import pandas

    names, columns = fields["description"].targets, fields["targets"]
    if len(columns) == 0:
        return None
    if not len(classes):
        frame = pandas.DataFrame(dict(zip(names, columns, strict=True)))
        return frame if len(names) > 1 else frame.iloc[:, 0]
    codes = np.nan_to_num(columns[0], nan=-1).astype(np.intp)
    if ((codes < 0) | (codes >= len(classes))).any():
        classes = np.append(classes.astype(object), np.array([UNKNOWN_LABEL, None]))
    return pandas.Series(classes[codes], name=names[0])
