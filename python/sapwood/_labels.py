"""Class labels and categories, between Python's values and the text that a model file keeps."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ._names import find_names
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


def class_numbers(found: Array, codes: Array, classes: Array) -> tuple[Array, list[object]]:
    """Turns positions in `found` into positions in `classes`, and lists the labels that are not there.

    Those get the number after the last class. NaN stays NaN.
    """
    numbers: dict[str | None, int] = {text_of(label): number for number, label in enumerate(classes)}
    matches = find_names([text_of(label) for label in found], [text_of(label) for label in classes])
    recoded = np.array([numbers.get(match, len(classes)) for match in matches] + [np.nan])
    unknown = [label for label, match in zip(found.tolist(), matches, strict=True) if match is None]
    return recoded[np.nan_to_num(codes, nan=-1).astype(np.intp)], unknown


class CategoryCodes(dict[object, float]):
    """Maps a value to its position among a feature's categories. A missing or unknown value maps to NaN."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        #: The values met so far that are neither missing nor among the categories.
        self.unknown: list[object] = []
        self._names = names
        self._by_text = {text_of(value): code for code, value in enumerate(values_of(names))}
        self._by_text.update({name: code for code, name in enumerate(names)})

    def __missing__(self, value: object) -> float:
        if is_missing(value):
            return np.nan
        code = self[value] = self._by_text.get(text_of(value), np.nan)
        if np.isnan(code):
            self.unknown.append(value)
        return code

    def match_loosely(self) -> bool:
        """Gives a code to each unknown value that is a category in another case or punctuation. True if any is."""
        matches = find_names([text_of(value) for value in self.unknown], self._names)
        found = {value: self._by_text[name] for value, name in zip(self.unknown, matches, strict=True) if name}
        self.update(found)
        self.unknown = [value for value in self.unknown if value not in found]
        return bool(found)


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | np.floating) and bool(np.isnan(value)))
