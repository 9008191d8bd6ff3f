"""Data that is probably not what was meant gets an error or a warning, and ordinary data gets neither."""

import numpy as np
import pandas as pd
import pytest

import sapwood

pytestmark = pytest.mark.filterwarnings("error")

ROWS = np.arange(200)
Y = ROWS // 20 % 2


@pytest.mark.parametrize(
    ("trained", "given"),
    [(np.where(Y, "on", "off"), np.where(Y, "an", "aus")), (pd.Categorical(Y == 1), Y), (np.where(Y, "on", "off"), Y)],
)
def test_a_column_of_only_unseen_categories_is_an_error(trained, given):
    tree = sapwood.DecisionTreeClassifier().fit(pd.DataFrame({"c": trained}), Y)
    for predictor in (tree, tree.model_):
        with pytest.raises(sapwood.Error, match="no value of column 'c' was seen in training"):
            predictor.predict(pd.DataFrame({"c": given}))
    missing = tree.predict(pd.DataFrame({"c": [None, None]}))
    with pytest.warns(UserWarning, match="1 in all, count as missing") as caught:
        assert tree.predict(pd.DataFrame({"c": given[:1]})) == missing[0]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame({"t": 1700000000 + ROWS}), Y, "column 't' has values that float32 cannot tell apart"),
        (pd.DataFrame({"t": pd.array([None, *(2**60 + ROWS[1:] * 2**12)], "Int64")}), Y, "float32 cannot tell apart"),
        (np.c_[ROWS, 48.1 + ROWS * 1e-7], Y, "column 1 has values that float32 cannot tell apart"),
        (pd.DataFrame({"c": np.where(Y, "On", "on ")}), Y, "'On' and 'on ' in column 'c' are taken as different"),
        (pd.DataFrame({"c": [f"unit {row}" for row in ROWS]}), Y, "like an identifier"),
        (pd.DataFrame({"Unnamed: 0": ROWS}), Y, "looks like an index"),
        (np.c_[ROWS], np.where(Y, "Hot", "hot"), "'Hot' and 'hot' in y are taken as different"),
        (np.c_[ROWS], np.where(Y, "hot", "N/A"), "'N/A' is taken as a class"),
    ],
)
def test_doubtful_training_data_gets_a_warning(X, y, message):
    with pytest.warns(UserWarning, match=message):
        sapwood.DecisionTreeClassifier().fit(X, y)


def test_ordinary_data_gets_none(mixed):
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=100_000), random.integers(10, size=100_000) * 0.1, np.arange(100_000)]
    X[::2, 1] = X[::2, 1].round(1)
    assert sapwood.DecisionTreeRegressor(max_depth=1).fit(X, X[:, 0]).get_depth() == 1
    assert sapwood.DecisionTreeRegressor().fit(*mixed).score(*mixed) > 0.9
