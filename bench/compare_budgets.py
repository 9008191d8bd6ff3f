"""Trains to flash budgets on Cortex-M4, and prints the test score at each as Markdown.

Example: scripts/bench budgets
"""

import argparse
import io
import json
import resource
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd

from comparison import datasets, report
from comparison.command import Sapwood, add_common_options

LARGE = (8, 32, 128)
CURVE = (1, 2, 8, 32, 128)
# The input type, the budgets in KiB, and the number of seeds.
SUITE = {
    "letter": ("uint8", LARGE, 1),
    "satellite": ("uint8", LARGE, 3),
    "shuttle": ("float", (1,), 1),
    "spam": ("float", CURVE, 1),
    "housing": ("float", CURVE, 1),
    "diamonds": ("float", CURVE, 1),
}
HEADER = ["Data", "KiB", "Test", "Validation", "Calibration error", "Flash bytes", "Kind", "Trees", "CPU seconds"]


@dataclass(frozen=True)
class Result:
    kind: str
    trees: int
    validation: float
    test: float
    calibration_error: float | None
    flash_bytes: int
    cpu_seconds: float


def split(source: Path, scratch: Path) -> tuple[Path, Path]:
    """The tables stay as they are, with their text columns and empty cells. Every fifth row is a test row."""
    header, *rows = source.read_text().splitlines(keepends=True)
    train, test = scratch / "train.csv", scratch / "test.csv"
    train.write_text(header + "".join(row for i, row in enumerate(rows) if i % 5 != 4))
    test.write_text(header + "".join(rows[4::5]))
    return train, test


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def calibration_error(command: Sapwood, model: Path, test: Path, target: str) -> float:
    """How far the top probability is from the accuracy: the mean over ten bins of equal width, weighted by rows."""
    probabilities = pd.read_csv(io.StringIO(command.run("predict", model, test, "--proba")))
    top = probabilities.max(axis="columns")
    is_right = probabilities.idxmax(axis="columns") == pd.read_csv(test)[target]
    bins = np.minimum(np.floor(10 * top), 9)
    return float((top - is_right).groupby(bins).sum().abs().sum() / len(top))


def measure(command: Sapwood, name: str, files: tuple[Path, Path], kib: int, seed: int) -> Result:
    train, test = files
    model = train.with_name("model.sapwood")
    regress = name in datasets.REGRESSIONS
    columns = ["--target", datasets.TARGETS[name], "--task", "regress" if regress else "classify"]
    budget = ["--flash", f"{kib}K", "--cpu", "cortex-m4", "--input", SUITE[name][0], "--seed", str(seed)]
    start = children_seconds()
    trained = json.loads(command.run("train", train, *columns, *budget, "-o", model, "--json"))
    seconds = children_seconds() - start
    score = json.loads(command.run("eval", model, test, "--json"))["r2" if regress else "accuracy"]
    error = None if regress else calibration_error(command, model, test, datasets.TARGETS[name])
    # The size of the compiled predictor does not depend on the rows, and emulation is slow.
    few = test.with_name("few.csv")
    few.write_text("".join(test.read_text().splitlines(keepends=True)[:51]))
    flash_bytes = json.loads(command.run("verify", model, few, "--json"))["flash_bytes"]
    if flash_bytes > kib * 1024:
        raise SystemExit(f"{name}: {flash_bytes} bytes pass the budget of {kib} KiB")
    result = Result(trained["kind"], trained["trees"], trained["validation_score"], score, error, flash_bytes, seconds)
    print(name, kib, result, f"in {trained['fit_seconds']:.1f} s:", trained["method"], file=sys.stderr)
    return result


def row(name: str, kib: int, results: list[Result]) -> list[str]:
    errors = [each.calibration_error for each in results if each.calibration_error is not None]
    return [
        name,
        str(kib),
        f"{100 * mean(each.test for each in results):.2f}",
        f"{100 * mean(each.validation for each in results):.2f}",
        f"{100 * mean(errors):.2f}" if errors else "",
        f"{max(each.flash_bytes for each in results):,}",
        ", ".join(sorted({each.kind for each in results})),
        f"{mean(each.trees for each in results):.0f}",
        f"{max(each.cpu_seconds for each in results):.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    parser.add_argument("--sets", nargs="+", choices=SUITE, default=list(SUITE))
    parser.add_argument("--kib", nargs="+", type=int, help="the budgets, in place of each set's own")
    arguments = parser.parse_args()
    rows, missing = [], []
    with tempfile.TemporaryDirectory() as scratch:
        command = Sapwood(arguments.sapwood, Path(scratch))
        for name in arguments.sets:
            source = datasets.find_table(name, arguments.data)
            if source is None:
                missing.append(name)
                continue
            files = split(source, Path(scratch))
            _, budgets, seeds = SUITE[name]
            for kib in arguments.kib or budgets:
                rows.append(row(name, kib, [measure(command, name, files, kib, seed) for seed in range(seeds)]))
        facts = report.environment(command.version(), [], [])
    del facts["kernel"]
    print(report.table(HEADER, rows))
    print("\n" + report.footer(facts, missing))


if __name__ == "__main__":
    main()
