"""Finds names as the command does: exactly; else in any case; else with space, dot, hyphen and underscore alike."""

from collections.abc import Sequence

from . import _core


def find_names(wanted: Sequence[str], names: Sequence[str]) -> list[str | None]:
    """For each wanted name, the one of `names` that it stands for. None if none matches, or two match equally well."""
    present = set(names)
    if present.issuperset(wanted):
        return list(wanted)
    found = _core.find_names(wanted, names)
    return [
        name if name in present else None if at is None else names[at] for name, at in zip(wanted, found, strict=True)
    ]


def require_name(wanted: str, names: Sequence[str], complaint: str) -> str:
    if (found := find_names([wanted], names)[0]) is None:
        raise _core.Error(complaint)
    return found


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> list[str | None]:
    """The same, but a column serves one name only: "a" does not stand in for "A" if both are wanted."""
    found, exact = find_names(wanted, names), set(wanted)
    taken: set[str] = set()
    for at, (name, column) in enumerate(zip(wanted, found, strict=True)):
        if column is not None and column != name:
            found[at] = None if column in exact or column in taken else column
            taken.add(column)
    return found


def names_columns(given: object, names: Sequence[str]) -> bool:
    """Whether `given` is a list of columns' names, and not of labels."""
    if not isinstance(given, list) or not 0 < len(given) <= len(names):
        return False
    return all(isinstance(name, str) for name in given) and None not in find_names(given, names)
