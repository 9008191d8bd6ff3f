"""Trains on raw recordings to flash budgets on Cortex-M4, and prints accuracy, size and time as Markdown.

Example: scripts/bench windows
"""

import argparse
import gzip
import json
import sys
import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mean

from compare_budgets import children_seconds
from comparison import report
from comparison.command import Sapwood, add_common_options

# The window and the hop in samples, and whether the set says who made each recording.
SUITE = {
    "hapt": (128, 64, True),
    "tug_watch": (50, 25, True),
    "shoulder": (200, 50, True),
    "wand": (150, 150, False),
    "cwru": (1024, 512, True),
}
HEADER = [
    "Data",
    "KiB",
    "Test",
    "Validation",
    "Features",
    "Flash bytes",
    "RAM bytes",
    "Instructions",
    "Seconds",
    "CPU seconds",
]


@dataclass(frozen=True)
class Result:
    test: float
    validation: float
    features: int
    flash_bytes: int
    ram_bytes: int
    instructions: int
    seconds: float
    cpu_seconds: float


def measure(command: Sapwood, name: str, data: Path, scratch: Path, kib: int, seed: int) -> Result:
    window, hop, has_subjects = SUITE[name]
    train, test, model = data / f"{name}-train.csv.gz", data / f"{name}-test.csv.gz", scratch / "model.sapwood"
    options = f"--target label --recording recording --window {window} --hop {hop} --flash {kib}K --seed {seed}"
    options += " --group subject" * has_subjects
    start = children_seconds()
    trained = json.loads(command.run("train", train, *options.split(), "--cpu", "cortex-m4", "-o", model, "--json"))
    cpu_seconds = children_seconds() - start
    accuracy = json.loads(command.run("eval", model, test, "--json"))["accuracy"]
    # Emulation is slow, so only the first samples run on the board.
    with gzip.open(test, "rt") as lines:
        (scratch / "few.csv").write_text("".join(islice(lines, 50 * window)))
    verified = json.loads(command.run("verify", model, scratch / "few.csv", "--json"))
    if verified["flash_bytes"] > kib * 1024:
        raise SystemExit(f"{name}: {verified['flash_bytes']} bytes pass the budget of {kib} KiB")
    result = Result(
        test=accuracy,
        validation=trained["validation_score"],
        features=len(trained["features"]),
        flash_bytes=verified["flash_bytes"],
        ram_bytes=verified["ram_bytes"],
        instructions=verified["instructions_max"],
        seconds=trained["fit_seconds"],
        cpu_seconds=cpu_seconds,
    )
    print(name, kib, result, trained["method"], file=sys.stderr)
    return result


def row(name: str, kib: int, results: list[Result]) -> list[str]:
    """Scores and features are means over the seeds, and costs the greatest."""
    return [
        name,
        str(kib),
        f"{100 * mean(each.test for each in results):.1f}",
        f"{100 * mean(each.validation for each in results):.1f}",
        f"{mean(each.features for each in results):.0f}",
        f"{max(each.flash_bytes for each in results):,}",
        f"{max(each.ram_bytes for each in results):,}",
        f"{max(each.instructions for each in results):,}",
        f"{max(each.seconds for each in results):.0f}",
        f"{max(each.cpu_seconds for each in results):.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    parser.add_argument("--sets", nargs="+", choices=SUITE, default=list(SUITE))
    parser.add_argument("--kib", nargs="+", type=int, default=[4, 16], help="the budgets")
    parser.add_argument("--seeds", type=int, default=1, help="how many to try")
    arguments = parser.parse_args()
    found = [name for name in arguments.sets if (arguments.data / f"{name}-train.csv.gz").exists()]
    if not found:
        raise SystemExit(f"{arguments.data} has none of the sets; data/README.md describes them")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        command = Sapwood(arguments.sapwood, scratch)
        for kib in arguments.kib:
            scores = []
            for name in found:
                results = [measure(command, name, arguments.data, scratch, kib, s) for s in range(arguments.seeds)]
                rows.append(row(name, kib, results))
                scores.append(mean(each.test for each in results))
            rows.append(["mean", str(kib), f"{100 * mean(scores):.1f}", *[""] * (len(HEADER) - 3)])
        facts = report.environment(command.version(), [], [])
    del facts["kernel"]
    print(report.table(HEADER, rows))
    print("\n" + report.footer(facts, [name for name in arguments.sets if name not in found]))


if __name__ == "__main__":
    main()
