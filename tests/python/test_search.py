"""What the search within a flash budget scores, and how it treats rare classes and many classes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import sapwood

SHOULDER = Path(__file__).parents[2] / "data" / "shoulder"


def overlapping(rows, seed):
    """One row in 20 is a fault, and faults are nowhere the likelier class by much."""
    random = np.random.default_rng(seed)
    y = (np.arange(rows) % 20 == 0).astype(int)
    return random.normal(size=(rows, 3)) + np.outer(y, [1.3, 0.8, 0]), y


def skewed(rows, seed):
    """The noise has a long tail, so that its mean is far above its median."""
    random = np.random.default_rng(seed)
    X = random.uniform(size=(rows, 3))
    return X, 4 * X[:, 0] + 20 * (random.uniform(size=rows) < 0.15)


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("accuracy", lambda y, model, X: metrics.accuracy_score(y, model.predict(X))),
        ("balanced_accuracy", lambda y, model, X: metrics.balanced_accuracy_score(y, model.predict(X))),
        ("f1", lambda y, model, X: metrics.f1_score(y, model.predict(X))),
        ("log_loss", lambda y, model, X: metrics.log_loss(y, model.predict_proba(X))),
    ],
)
def test_the_validation_score_is_scikit_learns_for_the_final_model(metric, score):
    X_val, y_val = overlapping(600, 1)
    search = sapwood.BudgetClassifier(500, metric=metric).fit(*overlapping(600, 0), X_val=X_val, y_val=y_val)
    assert search.validation_score_ == pytest.approx(score(y_val, search, X_val), abs=1e-3)
    if metric == "log_loss":
        assert search.validation_score_ == min(candidate.score for candidate in search.candidates_)


def test_a_named_metric_is_not_weighted_by_class():
    X_val, y_val = overlapping(600, 1)
    search = sapwood.BudgetClassifier(500, metric="accuracy", fixed={"class_weight": "balanced"})
    search.fit(*overlapping(600, 0), X_val=X_val, y_val=y_val)
    assert search.validation_score_ == pytest.approx(search.score(X_val, y_val))


def test_a_metric_for_rare_classes_finds_more_of_them():
    X, y = overlapping(2000, 0)
    X_test, y_test = overlapping(10_000, 1)
    plain, balanced, f1 = (
        sapwood.BudgetClassifier(400, metric=metric).fit(X, y).predict(X_test)
        for metric in (None, "balanced_accuracy", "f1")
    )
    assert metrics.balanced_accuracy_score(y_test, balanced) > metrics.balanced_accuracy_score(y_test, plain) + 0.15
    assert metrics.f1_score(y_test, f1) > metrics.f1_score(y_test, plain) + 0.08


def test_the_absolute_error_is_lowered_as_such():
    X_val, y_val = skewed(500, 1)
    search = sapwood.BudgetRegressor(600, metric="mae").fit(*skewed(500, 0), X_val=X_val, y_val=y_val)
    assert search.validation_score_ == pytest.approx(metrics.mean_absolute_error(y_val, search.predict(X_val)))
    assert search.validation_score_ == min(candidate.score for candidate in search.candidates_)
    # The true median is off by 3 on average, and the true mean by 5.1.
    assert search.validation_score_ < 4


def test_a_metric_that_does_not_suit_is_refused():
    X, y = overlapping(60, 0)
    with pytest.raises(ValueError, match="mae is not for a classifier"):
        sapwood.BudgetClassifier(500, metric="mae").fit(X, y)
    with pytest.raises(ValueError, match="f1 is not for a regressor"):
        sapwood.BudgetRegressor(500, metric="f1").fit(X, y)
    with pytest.raises(ValueError, match="balanced_accuracy"):
        sapwood.BudgetClassifier(500, metric="auc").fit(X, y)
    with pytest.raises(ValueError, match="goes with flash"):
        sapwood.WindowClassifier(10, metric="f1").fit(X, y)


def test_windows_take_a_metric():
    samples = pd.read_csv(SHOULDER / "new.csv")
    search = sapwood.WindowClassifier(100, hop=100, flash=1500, kind="tree", metric="log_loss")
    search.fit(samples, "exercise", recording="run", groups="person")
    assert search.validation_score_ == min(candidate.score for candidate in search.candidates_)


def test_a_tie_does_not_go_to_the_smallest_model():
    X = np.random.default_rng(0).normal(size=(300, 2))
    X[:, 0] += 10 * (np.arange(300) % 2)
    search = sapwood.BudgetClassifier(500, kind="boost").fit(X, np.arange(300) % 2)
    perfect = [candidate.trees for candidate in search.candidates_ if candidate.score == 1]
    assert search.model_.n_trees > min(perfect)


@pytest.mark.parametrize("side_by_side", [False, True])
def test_many_classes_get_bins_unless_they_need_fine_cuts(side_by_side):
    random = np.random.default_rng(0)
    y = np.arange(800) % 80
    X = random.normal(size=(800, 4))
    X += np.outer(y, [10, 0, 0, 0]) if side_by_side else 6 * random.normal(size=(80, 4))[y]
    search = sapwood.BudgetClassifier("2K", kind="tree").fit(X, y)
    assert (search.model_.parameters["max_bins"] == "none") == side_by_side
    assert search.validation_score_ > (0.97 if side_by_side else 0.6)


def test_a_row_without_a_group_is_refused(satellite):
    X, y = satellite
    for groups in [None, *"ab" * len(X)], [float("nan"), *range(len(X))]:
        with pytest.raises(sapwood.Error, match="groups is missing for row 0"):
            sapwood.BudgetClassifier("1K").fit(X, y, groups=groups[: len(X)])


@pytest.mark.parametrize("kind", ["isolation", "embedding"])
@pytest.mark.parametrize("flash", ["1K", None])
def test_a_kind_must_suit_the_estimator(satellite, kind, flash):
    X, _ = satellite
    for estimator in sapwood.BudgetClassifier, sapwood.BudgetRegressor, sapwood.WindowClassifier:
        with pytest.raises(sapwood.Error, match=f"the kind {kind} has no target"):
            estimator(flash=flash, kind=kind).fit(X, X["x.1"] // 50)
    with pytest.raises(sapwood.Error, match="always an isolation forest"):
        sapwood.AnomalyDetector(flash, kind="forest").fit(X)


def test_boosting_keeps_monotonic_constraints_within_a_budget():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 2))
    y = X[:, 0] + 1.2 * np.sin(4 * X[:, 0]) - X[:, 1] + random.normal(0, 0.3, 400)
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 40)] * 2, indexing="ij"), axis=-1).reshape(-1, 2)
    options = {"kind": "boost", "fixed": {"monotonic_cst": [1, -1]}}
    values = sapwood.BudgetRegressor(500, **options).fit(X, y).predict(grid)
    scores = sapwood.BudgetClassifier(500, **options).fit(X, y > 0).predict_proba(grid)[:, 1]
    for surface in (values.reshape(40, 40), scores.reshape(40, 40)):
        assert np.diff(surface, axis=0).min() >= 0 >= np.diff(surface, axis=1).max()
        assert surface[-1, 0] > surface[0, -1] + 0.5
