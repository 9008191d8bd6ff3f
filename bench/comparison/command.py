"""Drives the `sapwood` command on a data set."""

import argparse
import io
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from .datasets import SHIPPED, Array, Data


def add_common_options(parser: argparse.ArgumentParser) -> None:
    build = SHIPPED.parent / "build"
    built = build / "host" / "sapwood"
    parser.add_argument("--data", type=Path, default=build / "data", help="the folder that scripts/get-data fills")
    parser.add_argument("--sapwood", type=Path, default=os.environ.get("SAPWOOD", built), help="the command")


class Sapwood:
    """Keeps each data set's files, and the last model trained, in `scratch`."""

    def __init__(self, program: Path, scratch: Path) -> None:
        self._program = program.resolve()
        self._scratch = scratch
        self._model = scratch / "model.sapwood"

    def version(self) -> str:
        return self.run("--version").split()[-1]

    def train(self, data: Data, options: Sequence[str], supervised: bool = True) -> dict[str, Any]:
        task = ["--target", "y", "--task", "classify" if data.classify else "regress"]
        columns = task if supervised else ["--ignore", "y"]
        if data.weights is not None:
            columns += ["--weight", "weight"]
        columns += [f"--categorical=x{column}" for column in data.categorical]
        output = self.run("train", self._file(data, "train"), *columns, *options, "-o", self._model, "--json")
        return dict(json.loads(output))

    def plan(self, data: Data, options: Sequence[str]) -> dict[str, int]:
        rows, features = data.x_train.shape
        shape = [f"--rows={rows}", f"--features={features}"]
        if data.classify:
            shape.append(f"--classes={len(np.unique(data.y_train))}")
        return dict(json.loads(self.run("plan", *shape, *options, "--json")))

    def score(self, data: Data) -> float:
        """Test accuracy or R2."""
        result = json.loads(self.run("eval", self._model, self._file(data, "test"), "--json"))
        return float(result["accuracy" if data.classify else "r2"])

    def predict(self, data: Data, part: str, *options: str) -> Array:
        output = self.run("predict", self._model, self._file(data, part), *options)
        return np.asarray(pd.read_csv(io.StringIO(output)))

    def inspect(self) -> str:
        return self.run("inspect", self._model, "--json")

    def generate(self, output: Path, options: Sequence[str]) -> None:
        self.run("generate", self._model, "-o", output, *options)

    def verify(self, data: Data, options: Sequence[str]) -> dict[str, Any]:
        """On the test rows. A mismatch ends the benchmark."""
        return dict(json.loads(self.run("verify", self._model, self._file(data, "test"), *options, "--json")))

    def _file(self, data: Data, part: str) -> Path:
        path = self._scratch / f"{data.name}-{part}.csv"
        if not path.exists():
            x, y = (data.x_train, data.y_train) if part == "train" else (data.x_test, data.y_test)
            # from_pandas makes NaN an empty cell.
            columns = {f"x{i}": pa.array(column, from_pandas=True) for i, column in enumerate(x.T)} | {"y": y}
            if part == "train" and data.weights is not None:
                columns["weight"] = data.weights
            csv.write_csv(pa.table(columns), path)
        return path

    def run(self, *arguments: str | Path) -> str:
        result = subprocess.run([self._program, *arguments], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise SystemExit(f"sapwood {arguments[0]} failed: {result.stderr.strip()}")
        return result.stdout
