"""The training suites: who is timed against whom, on what."""

from collections.abc import Callable
from dataclasses import dataclass

from . import learners
from .command import Sapwood

PEERS = ["scikit-learn", "onedal", "lightgbm", "xgboost"]
FOREST_TREES = {
    "letter": 100,
    "satellite": 100,
    "shuttle": 100,
    "spam": 100,
    "housing": 20,
    "diamonds": 20,
    "friedman": 5,
}
BOOSTING_SETS = ["housing", "diamonds", "friedman"]

EXACT_BOOSTING = "--model boost"
# A tree of 31 leaves is at most 30 deep, so that depth is no limit.
BINNED_BOOSTING = (
    f"--model boost --max-bins {learners.BINS} --max-leaf-nodes {learners.LEAVES} --max-depth {learners.LEAVES - 1} "
    f"--min-samples-leaf {learners.LEAST_LEAF_ROWS}"
)


@dataclass(frozen=True)
class Entrant:
    name: str
    learner: learners.Learner
    # One of PEERS, or None for sapwood.
    peer: str | None = None
    # A data set in place of the contest's own.
    data: str | None = None


@dataclass(frozen=True)
class Suite:
    title: str
    sets: list[str]
    # For a data set. Each time is divided by that of the first entrant.
    entrants: Callable[[str], list[Entrant]]


def suites(command: Sapwood, threads: int) -> dict[str, Suite]:
    def ours(options: str, name: str = "sapwood", data: str | None = None) -> Entrant:
        return Entrant(name, learners.sapwood(command, options), data=data)

    def forests(trees: int) -> list[Entrant]:
        return [
            ours(f"--n-estimators {trees}"),
            Entrant("scikit-learn", learners.scikit_learn_forest(trees), "scikit-learn"),
            Entrant("oneDAL, 256 bins", learners.onedal_forest(trees), "onedal"),
        ]

    def threaded(options: str) -> list[Entrant]:
        return [Entrant(f"{threads} threads", learners.sapwood(command, options, threads)), ours(options, "1 thread")]

    exact = [ours(EXACT_BOOSTING), Entrant("scikit-learn", learners.scikit_learn_boosting, "scikit-learn")]
    leaf_wise = learners.xgboost(grow_policy="lossguide", max_leaves=learners.LEAVES, max_depth=0)
    binned = [
        ours(BINNED_BOOSTING),
        Entrant("LightGBM, by row", learners.lightgbm("row"), "lightgbm"),
        Entrant("LightGBM, by column", learners.lightgbm("col"), "lightgbm"),
        Entrant("XGBoost, 31 leaves", leaf_wise, "xgboost"),
        Entrant("XGBoost, depth 6", learners.xgboost(max_depth=6), "xgboost"),
    ]
    deep = f"--n-estimators {FOREST_TREES['friedman']} --max-depth 12"
    rows = [ours(deep, "100,000 rows"), ours(deep, "1,000,000 rows", "friedman-1m")]

    return {
        "forest": Suite("Random forests", list(FOREST_TREES), lambda name: forests(FOREST_TREES[name])),
        "wide": Suite("A forest of 20 trees on wide data", ["fashion-mnist"], lambda _: forests(20)),
        "boost": Suite("Exact boosting: 100 stages of depth 3", ["housing", "diamonds"], lambda _: exact),
        "binned": Suite("Binned boosting: 100 stages, 255 bins, 31 leaves", BOOSTING_SETS, lambda _: binned),
        "forest-threads": Suite(
            "Threads: forests", list(FOREST_TREES), lambda name: threaded(f"--n-estimators {FOREST_TREES[name]}")
        ),
        "boost-threads": Suite("Threads: exact boosting", BOOSTING_SETS, lambda _: threaded(EXACT_BOOSTING)),
        "binned-threads": Suite("Threads: binned boosting", BOOSTING_SETS, lambda _: threaded(BINNED_BOOSTING)),
        "rows": Suite("Rows: a forest of 5 trees of depth 12", ["friedman"], lambda _: rows),
    }
