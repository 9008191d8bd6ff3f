"""A criterion or a loss in the runtime's lists reaches the command and Python by its name."""

import os
import subprocess

import numpy as np
import pytest
from sklearn.base import clone

import sapwood

# Two groups, with the medians 2 and 20 and the means 5 and 50.
X = np.repeat([[0.0], [1.0]], 3, axis=0)
Y = np.array([1, 2, 12, 10, 20, 120])


def command(folder, line):
    words = [os.environ["SAPWOOD"], *line.split()]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("options", "estimator", "expected"),
    [
        ("--model tree --criterion absolute_error", sapwood.DecisionTreeRegressor(criterion="absolute_error"), [2, 20]),
        ("--model boost --loss poisson", sapwood.GradientBoostingRegressor(loss="poisson"), [5, 50]),
    ],
)
def test_both_reach_the_statistic_that_it_aims_at(tmp_path, options, estimator, expected):
    np.savetxt(tmp_path / "t.csv", np.c_[X, Y], fmt="%d", delimiter=",", header="x,y", comments="")
    command(tmp_path, f"train t.csv --target y {options} -o m.sapwood")
    predicted = np.float32(command(tmp_path, "predict m.sapwood t.csv").split()[1:])
    assert predicted[[0, 3]] == pytest.approx(expected, rel=0.01)
    assert clone(estimator).fit(X, Y).predict(X) == pytest.approx(predicted)
    assert options.split()[-1] in command(tmp_path, "train --help")
    assert ("logarithm of the prediction" in command(tmp_path, "report m.sapwood t.csv -o -")) == ("poisson" in options)
