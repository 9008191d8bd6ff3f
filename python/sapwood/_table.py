"""Arrays and data frames, as the matrices of numbers that the library reads."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array

from . import _core, _notices
from ._files import Dataset
from ._labels import CategoryCodes, is_missing, labels_of, text_of
from ._names import find_columns
from ._tree import Array

MAX_CATEGORIES = 256
#: These are read in place, and any other type is copied to the first.
_ELEMENTS = [np.float32, np.float64, np.uint8, np.int8, np.uint16, np.int16, np.int32]


def readable(values: Array) -> Array:
    """The array itself if the library can read it in place, and otherwise a copy."""
    fits = values.flags.aligned and all(stride >= 0 and stride % values.itemsize == 0 for stride in values.strides)
    return values if fits else values.copy()


def _numbers(data: Any) -> Array:
    return readable(check_array(data, dtype=_ELEMENTS, ensure_all_finite=False, input_name="X"))


def _is_number(text: str) -> bool:
    with suppress(ValueError):
        float(text)
        return True
    return False


class Table:
    """A data frame of any library that Narwhals knows, or else a two-dimensional array."""

    def __init__(self, X: Any) -> None:
        if isinstance(X, str | os.PathLike):
            raise _core.Error(f"X is the path {X}; to train on a file, read it with sapwood.read_table")
        if isinstance(X, Dataset):
            raise _core.Error("X is a whole Dataset; pass its X, and its y")
        self._frame = nw.from_native(X, eager_only=True) if nw.dependencies.is_into_dataframe(X) else None
        if self._frame is None:
            X = check_array(X, dtype=None, accept_sparse="csr", ensure_all_finite=False, input_name="X")
        self.data: Any = X.astype(np.float32).toarray() if issparse(X) else X
        self.width: int = self.data.shape[1]

    @property
    def names(self) -> list[str] | None:
        """The columns' names, if all are text."""
        columns = [] if self._frame is None else self._frame.columns
        return list(columns) if columns and all(isinstance(name, str) for name in columns) else None

    def select(self, names: list[str]) -> "Table":
        return self if self._frame is None or names == self.names else Table(self._frame[names].to_native())

    def named_like(self, names: Sequence[str]) -> "Table":
        """Under these names, if its own are the same, in order, but for case and punctuation."""
        own = self.names
        if self._frame is None or own is None or own == list(names) or find_columns(names, own) != own:
            return self
        return Table(self._frame.rename(dict(zip(own, names, strict=True))).to_native())

    def typed_categories(self) -> dict[int, list[Any]]:
        """For each column whose type is categorical, the type's categories in their order."""
        if self._frame is None:
            return {}
        columns = [at for at, dtype in enumerate(self._frame.schema.dtypes()) if dtype in (nw.Categorical, nw.Enum)]
        return {column: self._frame[:, column].cat.get_categories().to_list() for column in columns}

    def not_numeric(self) -> set[int]:
        types = [] if self._frame is None else self._frame.schema.dtypes()
        return {column for column, dtype in enumerate(types) if not dtype.is_numeric() and dtype != nw.Boolean}

    def is_float32(self) -> bool:
        """Whether NumPy would hold its numeric columns together as float32."""
        if self._frame is None:
            return bool(self.data.dtype == np.float32)
        types = [dtype for dtype in self._frame.schema.dtypes() if dtype.is_numeric()]
        narrow = (nw.Float32, nw.Int8, nw.UInt8, nw.Int16, nw.UInt16)
        return nw.Float32 in types and all(dtype in narrow for dtype in types)

    def numbers(self, column: int) -> Array:
        """A numeric column with all its digits, and NaN where a value is missing."""
        values = self.data[:, column] if self._frame is None else self._frame[:, column].to_numpy()
        if values.dtype.kind in "fiu":
            return np.asarray(values)
        return np.array([np.nan if cell is None else cell for cell in self._cells(column)], np.float64)

    def note_doubts(self, categories: Sequence[Sequence[str]]) -> None:
        """Warns of what is probably not meant in training data."""
        if (names := self.names) is not None:
            _notices.note_index(names)
        for column, own in enumerate(categories):
            if own:
                _notices.note_look_alikes(own, self._title(column))
            elif self._frame is not None or self.data.dtype != np.float32:
                _notices.note_merged_values(self.numbers(column), self._title(column))

    def find_categories(self, declared: Sequence[int]) -> list[list[str]]:
        """The categories of each column that is declared, categorical by type, or text. The others get none."""
        types = [] if self._frame is None else self._frame.schema.dtypes()
        chosen = {*declared, *self.typed_categories()}
        found: list[list[str]] = [[] for _ in range(self.width)]
        for column in chosen.union(column for column, dtype in enumerate(types) if dtype == nw.String):
            cells = self._cells(column)
            names = found[column] = sorted({text_of(v) for v in set(cells) if not is_missing(v)})
            title = self._title(column)
            if column not in chosen and 2 * sum(map(_is_number, names)) > len(names):
                example = next((name for name in names if not _is_number(name)), names[0])
                raise _core.Error(
                    f"{title} holds numbers as text, such as {example!r}; make its type numeric or categorical"
                )
            if len(names) > MAX_CATEGORIES:
                raise _core.Error(
                    f"{title} has {len(names)} categories, and the limit is {MAX_CATEGORIES}; "
                    "join the rare ones, or leave it out"
                )
            if column not in chosen:
                _notices.note_identifier(len(names), len(cells) - cells.count(None), title)
        return found

    def encode(self, categories: Sequence[Sequence[str]]) -> Array:
        """The numbers, with each category replaced by its position in `categories`."""
        if len(categories) != self.width:
            raise _core.Error(f"X has {self.width} features, but the model takes {len(categories)}")
        numeric = [column for column, names in enumerate(categories) if not names]
        self._refuse_times(numeric)
        if len(numeric) == self.width:
            return _numbers(self.data)
        matrix = np.empty(self.data.shape, np.float32, order="F")
        if numeric:
            part = self.data[:, numeric] if self._frame is None else self._frame[:, numeric].to_native()
            matrix[:, numeric] = _numbers(part)
        for column, names in enumerate(categories):
            if names:
                matrix[:, column] = self._codes(column, names)
        return matrix

    def _codes(self, column: int, names: Sequence[str]) -> Array:
        cells, known = self._cells(column), CategoryCodes(names)
        codes = np.fromiter(map(known.__getitem__, cells), np.float32)
        if known.match_loosely():
            codes = np.fromiter(map(known.__getitem__, cells), np.float32)
        if not known.unknown:
            return codes
        count = sum(not is_missing(cells[row]) for row in np.flatnonzero(np.isnan(codes)))
        title, example = self._title(column), known.unknown[0]
        # One cell may well be a new category. A whole column of them is spelled or coded in another way.
        if count > 1 and np.isnan(codes).all():
            raise _core.Error(
                f"no value of {title} was seen in training: it has {example!r}, and the categories are "
                f"{', '.join(map(repr, names[:5]))}{', ...' * (len(names) > 5)}. Spell them alike, or make them missing"
            )
        _notices.warn(
            f"the category {example!r} in {title} was not seen in training; "
            f"such cells, {count} in all, count as missing"
        )
        return codes

    def _title(self, column: int) -> str:
        return f"column {column if self._frame is None else self._frame.columns[column]!r}"

    def _refuse_times(self, columns: Sequence[int]) -> None:
        schema = [] if self._frame is None else list(self._frame.schema.items())
        for name, dtype in (schema[column] for column in columns if schema):
            if dtype.is_temporal():
                raise _core.Error(f"column {name!r} holds dates or times; make numbers of them, or leave it out")

    def _cells(self, column: int) -> list[object]:
        if self._frame is None:
            return list(self.data[:, column].tolist())
        series = self._frame[:, column]
        return [None if null else cell for cell, null in zip(series.to_list(), series.is_null().to_list(), strict=True)]


def describe(
    names: Sequence[str] | None,
    categories: Sequence[Sequence[str]],
    *,
    outputs: int,
    targets: Sequence[str] | None = None,
    classes: Sequence[object] | Array = (),
) -> _core.Description:
    """Features and targets that have no names get the command's: x0, x1, ... and y."""
    default = _core.default_description(len(categories), outputs)
    features = default.features if names is None else list(names)
    texts = [text_of(label) for label in classes]
    description = _core.description(features, categories, targets or default.targets, texts)
    were_text = any(isinstance(label, str | bytes) for label in classes)
    description.classes_are_text = were_text and labels_of(texts, are_text=False).dtype != object
    return description
