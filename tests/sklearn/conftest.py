"""Trains through the command, with scikit-learn's parameters."""

import io
import json
import os
import subprocess

import numpy as np
import pytest
from sklearn.base import is_classifier

KINDS = {
    "DecisionTree": "tree",
    "RandomForest": "forest",
    "ExtraTrees": "extra-trees",
    "GradientBoosting": "boost",
    "AdaBoost": "adaboost",
}


def run(*arguments):
    result = subprocess.run([os.environ["SAPWOOD"], *map(str, arguments)], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def write_table(path, **blocks):
    """A block of several columns gives x0, x1 and so on. NaN is an empty cell."""
    names = [f"{name}{i}" for name, block in blocks.items() for i in range(np.column_stack([block]).shape[1])]
    cells = np.column_stack(list(blocks.values()))
    lines = (",".join("" if np.isnan(cell) else f"{cell:.17g}" for cell in row) for row in cells)
    path.write_text("\n".join([",".join(names), *lines, ""]))
    return path


class Trained:
    """What `sapwood train` makes of the data, as the counterpart of `estimator`."""

    def __init__(self, folder, estimator, x, y, weights=None, **parameters):
        self.folder = folder
        self.model = folder / "model.sapwood"
        self.classifies = is_classifier(estimator)
        kind = KINDS[estimator.__class__.__name__.removesuffix("Classifier").removesuffix("Regressor")]
        options = ["--model", kind, "--task", "classify" if self.classifies else "regress", "--threads", 1]
        options += [f"--target=y{i}" for i in range(np.column_stack([y]).shape[1])]
        options += [f"--{name.replace('_', '-')}={value}" for name, value in parameters.items()]
        blocks = {"x": x, "y": y}
        if weights is not None:
            blocks["w"] = weights
            options += ["--weight", "w0"]
        run("train", write_table(folder / "train.csv", **blocks), *options, "-o", self.model)

    def predict(self, x, *options):
        output = run("predict", self.model, write_table(self.folder / "rows.csv", x=x), *options)
        return np.loadtxt(io.StringIO(output), delimiter=",", skiprows=1)

    def answers(self, x, *options):
        """Probabilities, or values."""
        return self.predict(x, *options, *(["--proba"] if self.classifies else []))

    def evaluate(self, x, y, *options):
        return json.loads(run("eval", self.model, write_table(self.folder / "rows.csv", x=x, y=y), "--json", *options))

    def inspect(self):
        return json.loads(run("inspect", self.model, "--json"))


@pytest.fixture
def train(tmp_path):
    return lambda *arguments, **parameters: Trained(tmp_path, *arguments, **parameters)
