"""Class labels and categories, between Python's values and the text that a model file keeps."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ._tree import Array

_TRUTHS = {"false": False, "true": True}
#: Spellings that a number would not give back, like 007 and +1.
_PADDED = re.compile(r"\s|^\+|^-?0\d|^-0$")


def text_of(value: object) -> str:
    """As a table would spell it. 1.0 is "1", since a missing value turns a whole column into floats."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def values_of(texts: Sequence[str]) -> Array:
    """Integers, floats or booleans if all the texts are different ones of those, and otherwise the texts."""
    # Python would read "1_2" as 12.
    plain = all(text.isascii() and "_" not in text for text in texts)
    for read in (int, float, lambda text: _TRUTHS[text.lower()]) if plain else ():
        with suppress(ValueError, KeyError):
            values = np.array([read(text) for text in texts])
            if len(np.unique(values)) == len(texts) and np.all(values == values):
                return values
    return np.array(texts, dtype=object)


def labels_of(texts: Sequence[str], are_text: bool) -> Array:
    """The classes of a model file. `are_text` is what the file says; otherwise the spellings decide."""
    return np.array(texts, dtype=object) if are_text or any(map(_PADDED.search, texts)) else values_of(texts)


class CategoryCodes(dict[object, float]):
    """Maps a value to its position among a feature's categories. A missing or unknown value maps to NaN."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        #: The values met so far that are neither missing nor among the categories.
        self.unknown: list[object] = []
        self._by_text = {text_of(value): code for code, value in enumerate(values_of(names))}
        self._by_text.update({name: code for code, name in enumerate(names)})

    def __missing__(self, value: object) -> float:
        if is_missing(value):
            return np.nan
        code = self[value] = self._by_text.get(text_of(value), np.nan)
        if np.isnan(code):
            self.unknown.append(value)
        return code


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | np.floating) and bool(np.isnan(value)))
