"""Arrays and data frames, as the matrices of numbers that the library reads."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array

from . import _core
from ._labels import CategoryCodes, is_missing, text_of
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

    def typed_categories(self) -> dict[int, list[Any]]:
        """For each column whose type is categorical, the type's categories in their order."""
        if self._frame is None:
            return {}
        columns = [at for at, dtype in enumerate(self._frame.schema.dtypes()) if dtype in (nw.Categorical, nw.Enum)]
        return {column: self._frame[:, column].cat.get_categories().to_list() for column in columns}

    def find_categories(self, declared: Sequence[int]) -> list[list[str]]:
        """The categories of each column that is declared, categorical by type, or text. The others get none."""
        types = [] if self._frame is None else self._frame.schema.dtypes()
        chosen = {*declared, *self.typed_categories()}
        found: list[list[str]] = [[] for _ in range(self.width)]
        for column in chosen.union(column for column, dtype in enumerate(types) if dtype == nw.String):
            names = found[column] = sorted({text_of(v) for v in set(self._cells(column)) if not is_missing(v)})
            title = repr(self.names[column]) if self.names else column
            if column not in chosen and 2 * sum(map(_is_number, names)) > len(names):
                example = next((name for name in names if not _is_number(name)), names[0])
                raise _core.Error(
                    f"column {title} holds numbers as text, such as {example!r}; make its type numeric or categorical"
                )
            if len(names) > MAX_CATEGORIES:
                raise _core.Error(
                    f"column {title} has {len(names)} categories, and the limit is {MAX_CATEGORIES}; "
                    "join the rare ones, or leave it out"
                )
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
                matrix[:, column] = np.fromiter(map(CategoryCodes(names).__getitem__, self._cells(column)), np.float32)
        return matrix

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
    return _core.description(features, categories, targets or default.targets, [text_of(label) for label in classes])
