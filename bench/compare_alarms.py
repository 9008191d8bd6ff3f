"""Prints, as Markdown, how well thresholds keep to a rate of false alarms, and what anomaly models find.

Example: scripts/bench alarms
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import pandas as pd

from compare_windows import SUITE as RECORDINGS
from comparison import datasets, report
from comparison.command import Sapwood, add_common_options

# The labels that count as normal for a classifier.
NORMAL_LABELS = {"letter": list("ABCDEFGHIJKLMNOPQRS"), "satellite": ["red soil"]}
CLASSIFIERS = [
    "--model tree",
    "--model forest",
    "--model boost --n-estimators 30",
    "--model adaboost --max-depth 3",
    "--flash 1K --input uint8",
]
TRAINING_ROWS = 3000
SPLITS = 3
# The data, the one class that an anomaly model is trained on, the budget, and the rate of false alarms.
ANOMALIES = [
    ("shuttle", "Rad.Flow", "2K", "1%"),
    ("letter", "E", "2K", "1%"),
    ("satellite", "grey soil", "2K", "1%"),
    ("shoulder", "ROW", "4K", "5%"),
    ("hapt", "sitting", "4K", "5%"),
    ("cwru", "ball_007", "2K", "5%"),
    ("cwru", "inner_007", "2K", "5%"),
]


class Trial:
    """One pair of training and test rows, whose labels are in the column `label`."""

    def __init__(self, command: Sapwood, scratch: Path, train: pd.DataFrame, test: pd.DataFrame, normal: str) -> None:
        self._command, self._normal = command, normal
        self._train, self._test, self._model = scratch / "train.csv", scratch / "test.csv", scratch / "model.sapwood"
        train.to_csv(self._train, index=False)
        test.to_csv(self._test, index=False)

    def scores(self, options: str) -> dict[str, float]:
        print(self._normal, options, file=sys.stderr)
        self._command.run("train", self._train, *options.split(), "-o", self._model)
        labels = ["--target", "label", "--normal", self._normal]
        return dict(json.loads(self._command.run("eval", self._model, self._test, *labels, "--json")))


def read_table(name: str, folder: Path) -> pd.DataFrame | None:
    path = datasets.find_table(name, folder)
    return pd.read_csv(path).rename(columns={datasets.TARGETS[name]: "label"}) if path else None


def read_parts(name: str, folder: Path) -> list[pd.DataFrame] | None:
    """The training rows and the test rows."""
    if name in RECORDINGS:
        paths = [folder / f"{name}-{part}.csv.gz" for part in ("train", "test")]
        return [pd.read_csv(path) for path in paths] if paths[0].exists() else None
    table = read_table(name, folder)
    return None if table is None else [table[table.index % 5 != 4], table[table.index % 5 == 4]]


def false_alarms(command: Sapwood, scratch: Path, table: pd.DataFrame, model: str) -> str:
    """In percent: the mean and the range over random splits."""
    rates = []
    for seed in range(SPLITS):
        rows = table.sample(frac=1, random_state=seed)
        trial = Trial(command, scratch, rows[:TRAINING_ROWS], rows[TRAINING_ROWS:], "ok")
        rates.append(100 * trial.scores(f"--target label --normal ok --false-alarms 2% {model}")["false_alarms"])
    return f"{mean(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})"


def rate_table(command: Sapwood, scratch: Path, folder: Path, missing: set[str]) -> str:
    tables = {}
    for name, labels in NORMAL_LABELS.items():
        table = read_table(name, folder)
        if table is None:
            missing.add(name)
        else:
            tables[name] = table.assign(label=table["label"].mask(table["label"].isin(labels), "ok"))
    rows = [
        [f"`{model}`", *(false_alarms(command, scratch, table, model) for table in tables.values())]
        for model in CLASSIFIERS
    ]
    return report.table(["Options", *tables], rows)


def anomaly_rows(command: Sapwood, scratch: Path, folder: Path, missing: set[str]) -> Iterator[list[str]]:
    for name, normal, flash, rate in ANOMALIES:
        parts = read_parts(name, folder)
        if parts is None:
            missing.add(name)
            continue
        train, test = parts
        trial = Trial(command, scratch, train[train["label"] == normal].drop(columns="label"), test, normal)
        options = f"--model isolation --false-alarms {rate}"
        if name in RECORDINGS:
            window, hop, _ = RECORDINGS[name]
            options += f" --recording recording --group subject --window {window} --hop {hop}"
        for budget in (flash, None):
            scores = trial.scores(f"{options} --flash {budget}" if budget else options)
            shares = [f"{scores[key]:.1%}" for key in ("false_alarms", "recall")]
            yield [f"{name}, {normal}", rate, budget or "none", f"{scores['auc']:.3f}", *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    arguments = parser.parse_args()
    missing: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        command = Sapwood(arguments.sapwood, scratch)
        anomalies = anomaly_rows(command, scratch, arguments.data, missing)
        print(report.table(["Normal", "Rate", "Budget", "AUC", "False alarms", "Recall"], anomalies), end="\n\n")
        print(rate_table(command, scratch, arguments.data, missing), end="\n\n")
        print(report.footer({"sapwood": command.version()}, sorted(missing)))


if __name__ == "__main__":
    main()
