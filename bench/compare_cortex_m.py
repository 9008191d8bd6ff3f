"""Compares the flash and the emulated instructions of sapwood's predictors with emlearn's, on the same trees."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from comparison import emlearn_peer, report
from comparison.command import Sapwood, add_common_options
from comparison.datasets import Data, load

INTEGER_INPUTS = {"letter": "uint8", "satellite": "uint8", "shuttle": "int16"}
HEADER = ["Data", "Splits", "Accuracy", "Mean instructions", "Ratio", "Worst row", "Ratio", "Flash bytes", "Ratio"]


@dataclass(frozen=True)
class Contest:
    title: str
    cpu: str
    layout: str
    integers: bool
    voting: str

    def peers(self, input_type: str) -> list[emlearn_peer.Export]:
        if self.layout == "table":
            return [emlearn_peer.Export("loadable", "int16")]  # the only input type of its table
        return [emlearn_peer.Export("inline", input_type, self.voting == "soft", proba) for proba in (False, True)]


CONTESTS = [
    Contest("Cortex-M4, if-else, integer input, hard votes", "cortex-m4", "if-else", True, "hard"),
    Contest("Cortex-M4, table, integer input, hard votes", "cortex-m4", "table", True, "hard"),
    Contest("Cortex-M0, if-else, float input, hard votes", "cortex-m0", "if-else", False, "hard"),
    Contest("Cortex-M4, if-else, float input, soft votes", "cortex-m4", "if-else", False, "soft"),
]


def compare(
    contest: Contest, data: Data, sapwood: Sapwood, options: argparse.Namespace, scratch: Path
) -> Iterator[list[str]]:
    forest = ["--n-estimators", "10", "--max-depth", "8", "--voting", contest.voting, "--seed", str(options.seed)]
    sapwood.train(data, forest)
    model = json.loads(sapwood.inspect())
    input_type = INTEGER_INPUTS[data.name] if contest.integers else "float"
    ours = sapwood.verify(data, ["--cpu", contest.cpu, "--layout", contest.layout, "--input", input_type])
    accuracy = sapwood.score(data)
    splits = sum(len(tree["feature"]) // 2 for tree in model["trees"])
    for export in contest.peers(input_type):
        theirs = emlearn_peer.measure(options.measure, scratch, model, export, contest.cpu, data.x_test)
        their_accuracy = np.mean(np.array(model["classes"], dtype=int)[theirs["labels"]] == data.y_test)
        name = data.name + (", with proba" if export.proba else "")
        row = [name, f"{splits:,}", f"{accuracy:.4f} / {their_accuracy:.4f}"]
        for key in ("instructions_mean", "instructions_max", "flash_bytes"):
            row += [f"{ours[key]:,.0f} / {theirs[key]:,.0f}", f"{ours[key] / theirs[key]:.3f}"]
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    parser.add_argument("--measure", type=Path, help="the sapwood_measure program; by default in bench/ beside sapwood")
    parser.add_argument("--seed", type=int, default=0, help="of the forests")
    options = parser.parse_args()
    options.measure = (options.measure or options.sapwood.parent / "bench" / "sapwood_measure").resolve()
    if not options.measure.exists():
        parser.error(f"{options.measure} does not exist; build it with -DSAPWOOD_BENCH=ON")

    sets = {name: load(name, options.data) for name in INTEGER_INPUTS}
    found = [data for data in sets.values() if data]
    with tempfile.TemporaryDirectory() as folder:
        sapwood = Sapwood(options.sapwood, Path(folder))
        for contest in CONTESTS:
            rows = [row for data in found for row in compare(contest, data, sapwood, options, Path(folder))]
            print(f"### {contest.title}\n\n{report.table(HEADER, rows)}\n", flush=True)
        facts = {"pairs": "sapwood / emlearn", "sapwood": sapwood.version(), "emlearn": version("emlearn")}
    print(report.footer(facts, [name for name, data in sets.items() if not data]))


if __name__ == "__main__":
    main()
