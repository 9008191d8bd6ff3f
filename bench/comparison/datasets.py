"""The benchmarks' data sets, as numbers that every learner takes alike. Every fifth row is a test row."""

import gzip
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import make_friedman1

Array = NDArray[Any]

SHIPPED = Path(__file__).resolve().parents[2] / "data"
# From Debian's package dataset-fashion-mnist.
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")

TARGETS = {
    "letter": "letter",
    "satellite": "soil",
    "shuttle": "state",
    "spam": "type",
    "housing": "median_house_value",
    "diamonds": "price",
}
REGRESSIONS = {"housing", "diamonds"}
FRIEDMAN_TRAINING_ROWS = {"friedman": 100_000, "friedman-1m": 1_000_000}


@dataclass(frozen=True)
class Data:
    name: str
    classify: bool
    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
    # Of the training rows.
    weights: Array | None = None
    # The columns that hold the codes of categories.
    categorical: tuple[int, ...] = ()


def _split(name: str, classify: bool, x: Array, y: Array) -> Data:
    test = np.arange(len(y)) % 5 == 4
    x = x.astype(np.float32)
    return Data(name, classify, x[~test], y[~test], x[test], y[test])


def _read_table(name: str, path: Path) -> Data:
    table = pd.read_csv(path)
    if name == "housing":
        table = table.drop(columns="ocean_proximity").dropna()
    for column in table.select_dtypes(exclude="number"):
        table[column] = pd.factorize(table[column], sort=True)[0]
    y = table.pop(TARGETS[name]).to_numpy()
    return _split(name, name not in REGRESSIONS, table.to_numpy(), y)


def _read_fashion_mnist(folder: Path) -> Data:
    def read(file: str, header_bytes: int) -> Array:
        return np.frombuffer(gzip.decompress((folder / file).read_bytes()), np.uint8, offset=header_bytes)

    labels = read("train-labels-idx1-ubyte.gz", 8)
    return _split("fashion-mnist", True, read("train-images-idx3-ubyte.gz", 16).reshape(len(labels), -1), labels)


def find_table(name: str, folder: Path) -> Path | None:
    return next((path for path in (folder / f"{name}.csv", SHIPPED / f"{name}.csv") if path.exists()), None)


def load(name: str, folder: Path) -> Data | None:
    """Returns None for a set that is neither in `folder` nor in its usual place."""
    if name in FRIEDMAN_TRAINING_ROWS:
        x, y = make_friedman1(FRIEDMAN_TRAINING_ROWS[name] * 5 // 4, n_features=20, noise=1, random_state=0)
        return _split(name, False, x, y)
    if name == "fashion-mnist":
        found = [place for place in (folder, FASHION_MNIST) if (place / "train-images-idx3-ubyte.gz").exists()]
        return _read_fashion_mnist(found[0]) if found else None
    path = find_table(name, folder)
    return _read_table(name, path) if path else None


def thinned(data: Data, rows: int) -> Data:
    """With about so many training rows, taken evenly."""
    step = max(len(data.y_train) // rows, 1)
    x, y, x_test, y_test = (each[::step] for each in (data.x_train, data.y_train, data.x_test, data.y_test))
    weights = None if data.weights is None else data.weights[::step]
    return replace(data, x_train=x, y_train=y, x_test=x_test, y_test=y_test, weights=weights)


def with_weights(data: Data) -> Data:
    weights = np.random.default_rng(0).uniform(0.1, 1.1, len(data.y_train))
    return replace(data, name=f"{data.name}-weights", weights=weights)


def with_missing_values(data: Data) -> Data:
    """In 5% of the cells."""
    random = np.random.default_rng(0)
    train, test = (np.where(random.random(x.shape) < 0.05, np.float32("nan"), x) for x in (data.x_train, data.x_test))
    return replace(data, name=f"{data.name}-missing", x_train=train, x_test=test)


def with_categories(data: Data) -> Data:
    """One more column, of 4 random categories."""
    random = np.random.default_rng(0)
    train, test = (np.c_[x, random.integers(4, size=len(x)).astype(np.float32)] for x in (data.x_train, data.x_test))
    return replace(data, name=f"{data.name}-categories", x_train=train, x_test=test, categorical=(train.shape[1] - 1,))


def with_outliers(data: Data) -> Data:
    """Its test rows are the old ones, labelled 0, and as many in which each column is shuffled alone, labelled 1."""
    x = np.vstack([data.x_test, np.random.default_rng(0).permuted(data.x_test, axis=0)])
    return replace(data, name=f"{data.name}-outliers", x_test=x, y_test=np.repeat([0, 1], len(data.y_test)))
