"""The training suites: who is timed against whom, on what."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from . import datasets, learners
from .command import Sapwood
from .datasets import Data

PEERS = ["scikit-learn", "onedal", "snapml", "lightgbm", "xgboost"]
FOREST_TREES = {
    "letter": 100,
    "satellite": 100,
    "shuttle": 100,
    "spam": 100,
    "housing": 20,
    "diamonds": 20,
    "friedman": 5,
}
# For the suites that fit each set many times over.
FEWER_TREES = {"satellite": 50, "housing": 10}
BOOSTING_SETS = ["housing", "diamonds", "friedman"]
UNSUPERVISED_SETS = ["satellite", "shuttle", "housing", "friedman"]
CURVE_STEPS = 8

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
class Contest:
    data: str
    # Each is compared with the first.
    entrants: list[Entrant]
    # What sets it apart from the suite's other contests on this data set.
    variant: str = ""
    change_data: Callable[[Data], Data] = lambda data: data

    @property
    def name(self) -> str:
        return f"{self.data}, {self.variant}" if self.variant else self.data


class Shows(Enum):
    TIMES = auto()
    # Also the workspaces; and for a curve, a chart of speed against them.
    MEMORY = auto()
    CURVE = auto()


@dataclass(frozen=True)
class Suite:
    title: str
    contests: list[Contest]
    shows: Shows = Shows.TIMES


def _ours(command: Sapwood, options: str) -> Entrant:
    return Entrant("sapwood", learners.sapwood(command, options))


def _scikit_learn(learner: learners.Learner) -> Entrant:
    return Entrant("scikit-learn", learner, "scikit-learn")


def _forests(command: Sapwood, data: str, trees: int) -> Contest:
    entrants = [
        _ours(command, f"--n-estimators {trees}"),
        _scikit_learn(learners.scikit_learn_forest(trees)),
        Entrant("oneDAL, 256 bins", learners.onedal_forest(trees), "onedal"),
        Entrant("Snap ML", learners.snap_ml_forest(trees), "snapml"),
    ]
    return Contest(data, entrants)


def _with_parameters(command: Sapwood, trees: int, **parameters: int | str) -> list[Entrant]:
    options = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in parameters.items())
    peer = learners.scikit_learn_forest(trees, **parameters)
    return [_ours(command, f"--n-estimators {trees} {options}"), _scikit_learn(peer)]


def _variants(command: Sapwood, data: str, trees: int) -> list[Contest]:
    plain = _with_parameters(command, trees)
    criterion = "poisson" if data in datasets.REGRESSIONS else "entropy"
    extra_trees = [
        _ours(command, f"--model extra-trees --n-estimators {trees}"),
        _scikit_learn(learners.scikit_learn_extra_trees(trees)),
    ]
    return [
        Contest(data, _with_parameters(command, trees, min_samples_leaf=5), "leaves of 5"),
        Contest(data, plain, "weights", datasets.with_weights),
        Contest(data, plain, "missing values", datasets.with_missing_values),
        Contest(data, plain, "categories", datasets.with_categories),
        Contest(data, _with_parameters(command, trees, criterion=criterion), criterion),
        Contest(data, extra_trees, "extra trees"),
    ]


def _small_memory(data: Data) -> int:
    return 16 * len(data.y_train) + 128 * 1024


def _memory(command: Sapwood, data: str, trees: int) -> Contest:
    forest = partial(learners.sapwood, command, f"--n-estimators {trees}")
    entrants = [
        _scikit_learn(learners.scikit_learn_forest(trees)),
        Entrant("16 bytes a row + 128 KiB", forest(memory=_small_memory)),
        Entrant("that + the table's size", forest(memory=lambda each: _small_memory(each) + each.x_train.nbytes)),
        Entrant("no cap", forest()),
    ]
    return Contest(data, entrants)


def _curve(command: Sapwood, data: str, trees: int) -> Contest:
    """Each cap is the same factor above the last, from the least workspace to the fast one."""
    options = f"--n-estimators {trees}"

    def cap(step: int, table: Data) -> int:
        plan = command.plan(table, options.split())
        least, fast = plan["min_workspace_bytes"], plan["fast_workspace_bytes"]
        return int(least * (fast / least) ** (step / CURVE_STEPS))

    capped = [
        Entrant(f"step {step}" if step else "least", learners.sapwood(command, options, memory=partial(cap, step)))
        for step in range(CURVE_STEPS)
    ]
    uncapped = Entrant("no cap", learners.sapwood(command, options))
    return Contest(data, [_scikit_learn(learners.scikit_learn_forest(trees)), *capped, uncapped])


def _forest_suites(command: Sapwood) -> dict[str, Suite]:
    absolute_error = _with_parameters(command, 2, criterion="absolute_error")
    deep = learners.sapwood(command, f"--n-estimators {FOREST_TREES['friedman']} --max-depth 12")
    rows = [Entrant("100,000 rows", deep), Entrant("1,000,000 rows", deep, data="friedman-1m")]
    return {
        "forest": Suite("Random forests", [_forests(command, *each) for each in FOREST_TREES.items()]),
        "variants": Suite(
            "Variants of forests", [contest for each in FEWER_TREES.items() for contest in _variants(command, *each)]
        ),
        "memory": Suite("Forests in less memory", [_memory(command, *e) for e in FOREST_TREES.items()], Shows.MEMORY),
        "curve": Suite("Speed against memory", [_curve(command, *each) for each in FEWER_TREES.items()], Shows.CURVE),
        "wide": Suite("A forest of 20 trees on wide data", [_forests(command, "fashion-mnist", 20)]),
        "absolute-error": Suite(
            "Absolute error: forests of 2 trees", [Contest(data, absolute_error) for data in ("housing", "diamonds")]
        ),
        "rows": Suite("Rows: a forest of 5 trees of depth 12", [Contest("friedman", rows)], Shows.MEMORY),
    }


def _boosting_suites(command: Sapwood) -> dict[str, Suite]:
    exact = [_ours(command, EXACT_BOOSTING), _scikit_learn(learners.scikit_learn_boosting)]
    leaf_wise = learners.xgboost(grow_policy="lossguide", max_leaves=learners.LEAVES, max_depth=0)
    binned = [
        _ours(command, BINNED_BOOSTING),
        Entrant("LightGBM, by row", learners.lightgbm("row"), "lightgbm"),
        Entrant("LightGBM, by column", learners.lightgbm("col"), "lightgbm"),
        Entrant("XGBoost, 31 leaves", leaf_wise, "xgboost"),
        Entrant("XGBoost, depth 6", learners.xgboost(max_depth=6), "xgboost"),
    ]
    return {
        "boost": Suite("Exact boosting: 100 stages of depth 3", [Contest(d, exact) for d in ("housing", "diamonds")]),
        "binned": Suite(
            "Binned boosting: 100 stages, 255 bins, 31 leaves", [Contest(d, binned) for d in BOOSTING_SETS]
        ),
    }


def _thread_suites(command: Sapwood, threads: int) -> dict[str, Suite]:
    def threaded(
        options: str, learner: Callable[[Sapwood, str, int], learners.Learner] = learners.sapwood
    ) -> list[Entrant]:
        return [
            Entrant(f"{threads} threads", learner(command, options, threads)),
            Entrant("1 thread", learner(command, options, 1)),
        ]

    forests = [Contest(data, threaded(f"--n-estimators {trees}")) for data, trees in FOREST_TREES.items()]
    unsupervised = {
        "isolation": threaded("", learners.sapwood_isolation),
        "isolation with contamination": threaded("--contamination 0.05", learners.sapwood_isolation),
        "embedding": threaded("", learners.sapwood_embedding),
    }
    return {
        "forest-threads": Suite("Threads: forests", forests),
        "boost-threads": Suite(
            "Threads: exact boosting", [Contest(d, threaded(EXACT_BOOSTING)) for d in BOOSTING_SETS]
        ),
        "binned-threads": Suite(
            "Threads: binned boosting", [Contest(data, threaded(BINNED_BOOSTING)) for data in BOOSTING_SETS]
        ),
        "unsupervised-threads": Suite(
            "Threads: 100 trees with no target",
            [Contest(data, entrants, kind) for kind, entrants in unsupervised.items() for data in UNSUPERVISED_SETS],
        ),
    }


def suites(command: Sapwood, threads: int) -> dict[str, Suite]:
    return _forest_suites(command) | _boosting_suites(command) | _thread_suites(command, threads)
