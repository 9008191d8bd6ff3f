"""Times sapwood's training beside scikit-learn, oneDAL, LightGBM and XGBoost, and prints Markdown.

Example: scripts/bench training --data ~/data --suites forest --peers scikit-learn --json forest.json
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from comparison import chart, datasets, report
from comparison.command import Sapwood, add_common_options
from comparison.suites import FOREST_TREES, PEERS, Suite, suites
from comparison.timing import FASTEST_PEER, Timing, contest, mean_ratios, ratios

# By data set.
Contests = dict[str, list[Timing]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    names = list(suites(Sapwood(Path(), Path()), 2))
    sets = [*FOREST_TREES, "fashion-mnist"]
    parser.add_argument("--suites", nargs="+", choices=names, default=names, help="default: all")
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets, help="default: all")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS, help="default: all")
    parser.add_argument("--repeats", type=int, default=5, help="default: 5")
    parser.add_argument("--threads", type=int, default=2, help="for the thread suites; default: 2")
    parser.add_argument("--json", type=Path, help="also write every time to this file, after each suite")
    parser.add_argument("--chart", type=Path, help="also draw the ratios to the peers in this SVG file")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or arguments.threads < 2:
        parser.error("--repeats must be at least 1, and --threads at least 2")
    return arguments


def run_suite(suite: Suite, arguments: argparse.Namespace, missing: list[str]) -> Contests:
    contests: Contests = {}
    for name in (name for name in suite.sets if name in arguments.sets):
        load = cache(datasets.load)
        entrants = [each for each in suite.entrants(name) if each.peer is None or each.peer in arguments.peers]
        entries = [(each, data) for each in entrants if (data := load(each.data or name, arguments.data))]
        if entries:
            print(f"{suite.title}: {name}", file=sys.stderr)
            contests[name] = contest(entries, arguments.repeats)
        elif name not in missing:
            missing.append(name)
    return contests


def markdown(suite: Suite, contests: Contests) -> str:
    means = mean_ratios(list(contests.values()))
    first = next(iter(contests.values()))
    header = ["Data", *(f"{timing.entrant}: s (score)" for timing in first)]
    header += [f"{name} / {first[0].entrant}" for name in means]
    rows = [
        [name, *(f"{t.median:.3g} ({t.score:.4f})" for t in timings), *(f"{r:.2f}" for r in ratios(timings).values())]
        for name, timings in contests.items()
    ]
    if len(contests) > 1 and means:
        rows.append(["geometric mean", *[""] * len(first), *(f"**{ratio:.2f}**" for ratio in means.values())])
    text = f"### {suite.title}\n\n{report.table(header, rows)}\n"
    if any(entrant.data for entrant in suite.entrants(next(iter(contests)))):
        small, large = (timing.details["workspace_bytes"] for timing in first)
        text += f"\nThe workspace grows {large / small:.2f} times, from {small:,} to {large:,} bytes.\n"
    return text


def as_json(contests: Contests) -> dict[str, Any]:
    sets = {
        name: {"timings": [asdict(t) | {"median": t.median} for t in timings], "ratios": ratios(timings)}
        for name, timings in contests.items()
    }
    return {"sets": sets, "geometric_means": mean_ratios(list(contests.values()))}


def chart_groups(suite: Suite, contests: Contests) -> dict[str, dict[str, float]]:
    """Against each peer; or against the fastest, where there are several settings of them."""
    peers = [timing.entrant for timing in next(iter(contests.values())) if timing.peer]
    return {
        f"{suite.title}. Times faster than: {peer}": {name: ratios(each)[peer] for name, each in contests.items()}
        for peer in (peers if len(peers) <= 2 else [FASTEST_PEER])
    }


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
            if arguments.chart and bars:
                arguments.chart.write_text(chart.bar_chart(bars))
            timings += [timing for each in contests.values() for timing in each]
            kernels = [timing.details["kernel"] for timing in timings if timing.peer is None]
            facts = report.environment(command.version(), kernels, [t.peer for t in timings if t.peer])
            if arguments.json:
                document = {"environment": facts, "missing": missing, "suites": results}
                arguments.json.write_text(json.dumps(document, indent=1) + "\n")
    if not results:
        raise SystemExit(f"nothing ran; data sets not found: {', '.join(missing) or 'none, but no suite has them'}")
    print(f"Medians of {arguments.repeats} alternating repeats. Scores are test accuracy or R2.")
    print(report.footer(facts, missing))


if __name__ == "__main__":
    main()
