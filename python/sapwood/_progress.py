"""Shows how far a fit is, on standard error."""

import multiprocessing
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from time import monotonic

import numpy as np

from ._core import Error

#: A fit that is over sooner shows nothing unless it is asked to.
_QUIET_SECONDS = 2.0
#: A notebook sends each new line to the browser.
_SECONDS_BETWEEN_LINES = 0.25


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, which is not shared with other workers."""
    if threading.current_thread() is not threading.main_thread() or multiprocessing.parent_process() is not None:
        return False
    return type(sys.stderr).__module__.startswith(("ipykernel", "google.colab")) or sys.stderr.isatty()


def _write(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


class Report:
    """The library calls it now and then, with what is done and the total. It logs each tenth."""

    def __init__(self, kind: str | None, n_classes: int) -> None:
        #: A search sets this to the number that it has scored.
        self.candidates = 0
        self._kind = kind
        # The library counts trees.
        self._trees_a_unit = n_classes if kind == "boost" and n_classes > 2 else 1
        self._start = monotonic()
        self._tenths = 0

    def __call__(self, done: int, total: int) -> None:
        if (tenths := 10 * done // max(total, 1)) > self._tenths:
            self._tenths = tenths
            _write(self._line(done, total) + "\n")

    def finish(self, succeeded: bool) -> None:
        if succeeded:
            # It gives no count, since boosting may have stopped early.
            _write(f"sapwood: done in {monotonic() - self._start:.1f} s\n")

    def _line(self, done: int, total: int) -> str:
        unit = "stages" if self._kind in ("boost", "adaboost") else "trees"
        share = f"{100 * done // max(total, 1)}%"
        if self._kind == "search":
            state = f"{self.candidates} candidate{'s' * (self.candidates != 1)}, about {share} of the search"
        elif done == 0:
            state = f"no {unit} yet"
        else:
            state = f"{done // self._trees_a_unit} of {total // self._trees_a_unit} {unit}"
        return f"sapwood: {state}, {monotonic() - self._start:.0f} s"


class _OneLine(Report):
    """Redraws one line once the fit has proved long, and wipes it at the end."""

    def __init__(self, kind: str | None, n_classes: int) -> None:
        super().__init__(kind, n_classes)
        self._due = self._start + _QUIET_SECONDS
        self._width = 0

    def __call__(self, done: int, total: int) -> None:
        if monotonic() >= self._due:
            self._due = monotonic() + _SECONDS_BETWEEN_LINES
            line = self._line(done, total).ljust(self._width)
            self._width = len(line)
            _write("\r" + line)

    def finish(self, succeeded: bool) -> None:
        if self._width:
            _write("\r" + " " * self._width + "\r")


@contextmanager
def progress(verbose: int, kind: str | None, n_classes: int = 0) -> Iterator[Report | None]:
    """Gives the library's `report` for one fit. `kind` is the model's, or "search" for a search within a budget.

    With `verbose` 0, a long fit redraws one line where somebody watches. Above 0, every fit writes a log.
    """
    if not isinstance(verbose, Integral | np.bool_):
        raise Error(f"verbose is {verbose!r}, but must be a whole number: 1 logs progress, and -1 shows none")
    if verbose < 0 or sys.stderr is None or (verbose == 0 and not _is_watched()):
        yield None
        return
    report, succeeded = (Report if verbose else _OneLine)(kind, n_classes), False
    try:
        yield report
        succeeded = True
    finally:
        report.finish(succeeded)
