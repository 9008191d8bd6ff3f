"""Times sapwood's training beside scikit-learn, oneDAL, Snap ML, LightGBM and XGBoost, and prints Markdown.

Example: scripts/bench training --suites forest --peers scikit-learn --json forest.json
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from comparison import chart, datasets, report
from comparison.command import Sapwood, add_common_options
from comparison.suites import FOREST_TREES, PEERS, Shows, Suite, suites
from comparison.timing import FASTEST_PEER, Timing, contest, mean_ratios, ratios

# By the contest's name.
Contests = dict[str, list[Timing]]

WORKSPACE = "Workspace: KiB (times the table)"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    names = list(suites(Sapwood(Path(), Path()), 2))
    sets = [*FOREST_TREES, "fashion-mnist"]
    parser.add_argument("--suites", nargs="+", choices=names, default=names, help="default: all")
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets, help="default: all")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS, help="default: all")
    parser.add_argument("--repeats", type=int, default=5, help="default: 5")
    parser.add_argument("--peer-repeats", type=int, default=sys.maxsize, help="fewer for the peers, which take longest")
    parser.add_argument("--rows", type=int, help="thin each table to about this many, to try the suites out")
    parser.add_argument("--threads", type=int, default=2, help="for the thread suites; default: 2")
    parser.add_argument("--json", type=Path, help="also write every time to this file, after each suite")
    parser.add_argument("--chart", type=Path, help="also draw the ratios to the peers in this SVG file")
    parser.add_argument("--memory-chart", type=Path, help="also draw the suite `curve` in this SVG file")
    arguments = parser.parse_args()
    if min(arguments.repeats, arguments.peer_repeats) < 1 or arguments.threads < 2:
        parser.error("--repeats and --peer-repeats must be at least 1, and --threads at least 2")
    if arguments.rows is not None and arguments.rows < 100:
        parser.error("--rows must be at least 100")
    if arguments.memory_chart and ("curve" not in arguments.suites or "scikit-learn" not in arguments.peers):
        parser.error("--memory-chart needs the suite curve and the peer scikit-learn")
    return arguments


@lru_cache(maxsize=len(FOREST_TREES))
def load(name: str, folder: Path, rows: int | None) -> datasets.Data | None:
    data = datasets.load(name, folder)
    return datasets.thinned(data, rows) if data and rows else data


def run_suite(suite: Suite, arguments: argparse.Namespace, missing: list[str]) -> Contests:
    contests: Contests = {}
    for each in (each for each in suite.contests if each.data in arguments.sets):
        entries = [
            (entrant, each.change_data(data))
            for entrant in each.entrants
            if entrant.peer is None or entrant.peer in arguments.peers
            if (data := load(entrant.data or each.data, arguments.data, arguments.rows))
        ]
        if entries:
            print(f"{suite.title}: {each.name}", file=sys.stderr)
            contests[each.name] = contest(entries, arguments.repeats, arguments.peer_repeats)
        elif each.data not in missing:
            missing.append(each.data)
    return contests


def time_and_score(timing: Timing) -> str:
    return f"{timing.median:.3g} ({timing.score:.4f})"


def times_table(contests: Contests) -> str:
    means = mean_ratios(list(contests.values()))
    first = next(iter(contests.values()))
    baseline = first[0].entrant
    header = ["Data", *(f"{timing.entrant}: s (score)" for timing in first)]
    header += [f"{baseline} / {name}" if first[0].peer else f"{name} / {baseline}" for name in means]
    rows = [
        [name, *map(time_and_score, timings), *(f"{ratio:.2f}" for ratio in ratios(timings).values())]
        for name, timings in contests.items()
    ]
    if len(contests) > 1 and means:
        rows.append(["geometric mean", *[""] * len(first), *(f"**{ratio:.2f}**" for ratio in means.values())])
    return report.table(header, rows)


def workspace(timing: Timing) -> str:
    size = timing.details["workspace_bytes"]
    return f"{size / 1024:,.0f} ({size / timing.details['table_bytes']:.2f})"


def workspaces_table(contests: Contests) -> str:
    ours = {name: [timing for timing in timings if timing.peer is None] for name, timings in contests.items()}
    header = [WORKSPACE, *(timing.entrant for timing in next(iter(ours.values())))]
    return report.table(header, ([name, *map(workspace, timings)] for name, timings in ours.items()))


def curve_table(name: str, timings: list[Timing]) -> str:
    faster = {entrant: f"{ratio:.2f}" for entrant, ratio in ratios(timings).items()} if timings[0].peer else {}
    rows = ([t.entrant, "" if t.peer else workspace(t), time_and_score(t), faster.get(t.entrant, "")] for t in timings)
    return report.table([name, WORKSPACE, "s (score)", "Times faster"], rows)


def markdown(suite: Suite, contests: Contests) -> str:
    if suite.shows is Shows.CURVE:
        tables = [curve_table(name, timings) for name, timings in contests.items()]
    elif suite.shows is Shows.MEMORY:
        tables = [times_table(contests), workspaces_table(contests)]
    else:
        tables = [times_table(contests)]
    return "\n\n".join([f"### {suite.title}", *tables]) + "\n"


def as_json(contests: Contests) -> dict[str, Any]:
    sets = {
        name: {"timings": [asdict(t) | {"median": t.median} for t in timings], "ratios": ratios(timings)}
        for name, timings in contests.items()
    }
    return {"sets": sets, "geometric_means": mean_ratios(list(contests.values()))}


def chart_groups(suite: Suite, contests: Contests) -> dict[str, dict[str, float]]:
    """Against each peer; or against the fastest, where there are several settings of them."""
    peers = [timing for timing in next(iter(contests.values()))[1:] if timing.peer]
    each_once = len({timing.peer for timing in peers}) == len(peers)
    return {
        f"{suite.title}. Times faster than: {peer}": {name: ratios(each)[peer] for name, each in contests.items()}
        for peer in ([timing.entrant for timing in peers] if each_once else [FASTEST_PEER])
    }


def draw_memory_chart(contests: Contests, path: Path) -> None:
    curves = {
        name: [(timing.details["workspace_bytes"], ratios(timings)[timing.entrant]) for timing in timings[1:]]
        for name, timings in contests.items()
    }
    chart.draw_curves(curves, {name: timings[1].details["table_bytes"] for name, timings in contests.items()}, path)


def main() -> None:
    arguments = parse_arguments()
    missing: list[str] = []
    timings: list[Timing] = []
    results: dict[str, Any] = {}
    facts: dict[str, str] = {}
    bars: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        command = Sapwood(arguments.sapwood, Path(scratch))
        for name in arguments.suites:
            suite = suites(command, arguments.threads)[name]
            contests = run_suite(suite, arguments, missing)
            if not contests:
                continue
            print(markdown(suite, contests), flush=True)
            results[name] = as_json(contests)
            bars |= chart_groups(suite, contests)
            if arguments.memory_chart and suite.shows is Shows.CURVE:
                draw_memory_chart(contests, arguments.memory_chart)
            timings += [timing for each in contests.values() for timing in each]
            kernels = [timing.details["kernel"] for timing in timings if timing.peer is None]
            facts = report.environment(command.version(), kernels, [t.peer for t in timings if t.peer])
            if arguments.json:
                document = {"environment": facts, "missing": missing, "suites": results}
                arguments.json.write_text(json.dumps(document, indent=1) + "\n")
    if not results:
        raise SystemExit(f"nothing ran; data sets not found: {', '.join(missing) or 'none, but no suite has them'}")
    if arguments.chart and bars:
        chart.draw_ratios(bars, arguments.chart)
    fewer = f", or {arguments.peer_repeats} for the peers" if arguments.peer_repeats < arguments.repeats else ""
    print(
        f"Medians of {arguments.repeats} alternating repeats{fewer}. docs/benchmarks-training.md explains the scores."
    )
    print(report.footer(facts, missing))


if __name__ == "__main__":
    main()
