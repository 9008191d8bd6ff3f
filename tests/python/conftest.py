import os
from pathlib import Path

# On data this small, the peers' threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def satellite():
    """Every fourth row of the shipped data: features and labels."""
    table = pd.read_csv(Path(__file__).parents[2] / "data" / "satellite.csv").iloc[::4]
    return table.drop(columns="soil"), table["soil"]


@pytest.fixture(scope="session")
def mixed():
    """Decimals and categories with gaps in both, and a target that depends on each column and on the gaps."""
    random = np.random.default_rng(0)
    rows = 1200
    X = pd.DataFrame(
        {
            "speed": random.normal(size=rows).round(2),
            "mode": pd.Categorical(random.choice(list("zdbxam"), rows), categories=list("zdbxam")),
            "load ratio": random.uniform(-120, -110, rows).round(2),
            "part": pd.Categorical(random.choice([7, 10, 300, 1000], rows)),
        }
    )
    X = X.mask(random.random(X.shape) < 0.08)
    y = X["speed"].fillna(2) + 2 * X["mode"].isin(["z", "b"]) + X["load ratio"].fillna(-120) / 5 - X["mode"].isna()
    return X, (y + X["part"].isin([7, 300]) + random.normal(0, 0.3, rows)).rename("wear")
