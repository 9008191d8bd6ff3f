"""Times entrants in turn, so that a slow spell of the machine falls on all of them."""

from dataclasses import dataclass, field
from statistics import geometric_mean, median
from typing import Any

from .datasets import Data, thinned
from .suites import Entrant

FASTEST_PEER = "fastest peer"


@dataclass
class Timing:
    entrant: str
    peer: str | None
    score: float
    details: dict[str, Any]
    seconds: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return median(self.seconds)


def contest(entries: list[tuple[Entrant, Data]], repeats: int, peer_repeats: int) -> list[Timing]:
    timings: dict[str, Timing] = {}
    # A library's first fit also loads it.
    for entrant, data in entries:
        if entrant.peer:
            entrant.learner(thinned(data, 100))
    for repeat in range(repeats):
        for entrant, data in entries:
            if entrant.peer and repeat >= peer_repeats:
                continue
            trial = entrant.learner(data)
            if entrant.name not in timings:
                timings[entrant.name] = Timing(entrant.name, entrant.peer, trial.score(), trial.details)
            timings[entrant.name].seconds.append(trial.seconds)
    return list(timings.values())


def ratios(timings: list[Timing]) -> dict[str, float]:
    """How many times faster the first entrant is than each other one; or if it is a peer, each other one than it."""
    if timings[0].peer:
        return {timing.entrant: timings[0].median / timing.median for timing in timings[1:]}
    result = {timing.entrant: timing.median / timings[0].median for timing in timings[1:]}
    if sum(timing.peer is not None for timing in timings) > 1:
        result[FASTEST_PEER] = min(result.values())
    return result


def mean_ratios(contests: list[list[Timing]]) -> dict[str, float]:
    each = [ratios(timings) for timings in contests]
    return {name: geometric_mean(one[name] for one in each) for name in each[0]}
