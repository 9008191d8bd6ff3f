"""Shows how far a fit is, on standard error."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeAlias

#: What the library calls now and then, with what is done and the total.
Report: TypeAlias = Callable[[int, int], None]

#: A fit that is over sooner shows nothing unless it is asked to.
_QUIET_SECONDS = 2.0
#: A notebook sends each new line to the browser.
_SECONDS_BETWEEN_LINES = 0.25


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, which is not shared with other workers."""
    if threading.current_thread() is not threading.main_thread() or multiprocessing.parent_process() is not None:
        return False
    return type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()


class _Progress:
    def __init__(self, kind: str | None, n_classes: int) -> None:
        self._is_search = kind == "search"
        self._unit = "stages" if kind in ("boost", "adaboost") else "trees"
        # The library counts trees.
        self._trees_a_unit = n_classes if kind == "boost" and n_classes > 2 else 1
        self._start = monotonic()
        self._next_redraw = self._start + _QUIET_SECONDS
        self._width = 0
        self._tenths = 0

    def redraw(self, done: int, total: int) -> None:
        if monotonic() < self._next_redraw:
            return
        self._next_redraw = monotonic() + _SECONDS_BETWEEN_LINES
        line = self._line(done, total).ljust(self._width)
        self._width = len(line)
        print("\r" + line, end="", file=sys.stderr, flush=True)

    def wipe(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)

    def log(self, done: int, total: int) -> None:
        if (tenths := 10 * done // max(total, 1)) > self._tenths:
            self._tenths = tenths
            print(self._line(done, total), file=sys.stderr, flush=True)

    def log_end(self) -> None:
        """It gives no count, since boosting may have stopped early."""
        print(f"sapwood: done in {monotonic() - self._start:.1f} s", file=sys.stderr, flush=True)

    def _line(self, done: int, total: int) -> str:
        seconds = monotonic() - self._start
        if self._is_search:
            return f"sapwood: {100 * done // max(total, 1)}% of the search, {seconds:.0f} s"
        if done == 0:
            return f"sapwood: preparing the {self._unit}, {seconds:.0f} s"
        return f"sapwood: {done // self._trees_a_unit} of {total // self._trees_a_unit} {self._unit}, {seconds:.0f} s"


@contextmanager
def progress(verbose: int, kind: str | None, n_classes: int = 0) -> Iterator[Report | None]:
    """Gives the library's `report` for one fit. `kind` is the model's, or "search" for a search within a budget.

    With `verbose` 0, a long fit redraws one line where somebody watches. Above 0, every fit logs each tenth.
    """
    shown = _Progress(kind, n_classes)
    if verbose < 0 or sys.stderr is None:
        yield None
    elif verbose > 0:
        yield shown.log
        shown.log_end()
    else:
        try:
            yield shown.redraw if _is_watched() else None
        finally:
            shown.wipe()
