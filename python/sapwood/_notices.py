"""Warnings about data that can be used, but is probably not what was meant. The command has a note for each."""

import inspect
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from ._tree import Array

_SPELLINGS_OF_MISSING = {"", "na", "n/a", "nan", "-nan", "null", "?", "#n/a", "<na>", "none", "\\n"}
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list that gets each warning too, for a report to repeat."""
    notes: list[str] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    """Points at the first caller outside the package."""
    if (notes := _collected.get()) is not None:
        notes.append(message)
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__", "") in ("sapwood", "sapwood._convert"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, UserWarning, stacklevel=level)


def note_look_alikes(names: Sequence[str], place: str) -> None:
    """They are not joined, since a and A may well be two classes."""
    first: dict[str, str] = {}
    for name in names:
        folded = unicodedata.normalize("NFKC", name).casefold().strip().removesuffix(".")
        other = first.setdefault(re.sub(r"(?<=.)[ .-](?=.)", "_", folded), name)
        if other != name:
            warn(f"{other!r} and {name!r} in {place} are taken as different; if they are not, spell them alike")
            return


def note_labels(labels: Array) -> None:
    texts = [label for label in labels.tolist() if isinstance(label, str)]
    note_look_alikes(texts, "y")
    for text in texts:
        if text.strip().lower() in _SPELLINGS_OF_MISSING:
            warn(f"{text!r} is taken as a class; leave out the rows that have no label")


def note_index(names: Sequence[str]) -> None:
    """pandas and R give these names to a row index that was written to a file."""
    if names[0].startswith("Unnamed: 0") or names[0] == "...1":
        warn(f"column {names[0]!r} is taken as a feature, but looks like an index; leave it out")


def note_identifier(categories: int, cells: int, place: str) -> None:
    if categories >= 10 and 10 * categories > 9 * cells:
        warn(f"{place} is text that seldom repeats, like an identifier; leave it out, or make its type categorical")


def note_merged_values(values: Array, place: str) -> None:
    rounded = values.astype(np.float32)
    if np.array_equal(rounded, values, equal_nan=True) and not (np.abs(rounded) >= 2**53).any():
        return
    distinct = np.unique(values)
    rounded, gaps = distinct.astype(np.float32), np.diff(distinct)
    # Fractions that differ only by a double's rounding, like 0.3 and 0.30000000000000004, are meant to be equal.
    merged = (rounded[1:] == rounded[:-1]) & ((gaps >= 1) | (gaps >= 1e-14 * np.abs(rounded[1:])))
    # Long fractions meet by chance, and the more of them there are, the greater the share that does.
    by_chance = min(2 + len(gaps) * (0.001 + len(gaps) * 2.0**-22), len(gaps) / 2)
    if merged.sum() > by_chance or (merged & (np.abs(rounded[1:]) >= 2**24)).any():
        warn(f"{place} has values that float32 cannot tell apart; subtract an offset to keep them")
