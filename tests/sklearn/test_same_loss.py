"""Where random draws or ties differ, a model reaches the loss that scikit-learn's does."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.datasets import make_friedman1
from sklearn.metrics import mean_pinball_loss

ROWS = 500
SEEDS = range(10)


def loss_of(answers, y, parameters):
    """Brier's score, the pinball loss or the squared error."""
    if answers.ndim == 2:
        return ((answers - np.eye(answers.shape[1])[y]) ** 2).sum(axis=1).mean()
    if parameters.get("loss") == "quantile":
        return mean_pinball_loss(y, answers, alpha=0.9)
    return ((answers - y) ** 2).mean()


@pytest.mark.parametrize(
    ("estimator", "parameters"),
    [
        (ensemble.RandomForestClassifier, {}),
        (ensemble.RandomForestClassifier, {"class_weight": "balanced_subsample", "max_samples": 0.5}),
        (ensemble.RandomForestRegressor, {"max_features": 0.5}),
        (ensemble.ExtraTreesClassifier, {}),
        (ensemble.ExtraTreesRegressor, {}),
        (ensemble.GradientBoostingClassifier, {"subsample": 0.6, "max_features": "sqrt"}),
        (ensemble.GradientBoostingRegressor, {"loss": "absolute_error", "subsample": 0.8}),
        (ensemble.GradientBoostingRegressor, {"loss": "quantile", "subsample": 0.8}),
        (ensemble.AdaBoostRegressor, {"loss": "linear"}),
        (ensemble.AdaBoostRegressor, {"loss": "square"}),
        (ensemble.AdaBoostRegressor, {"loss": "exponential"}),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_held_out_loss(train, estimator, parameters):
    x, y = make_friedman1(3 * ROWS, n_features=6, noise=1, random_state=0)
    classifies = is_classifier(estimator())
    if classifies:
        y = np.digitize(y, [11, 16])
    parameters = {"n_estimators": 30, **parameters}
    losses = []
    for seed in SEEDS:
        theirs = estimator(random_state=seed, **parameters).fit(x[:ROWS], y[:ROWS])
        ours = train(theirs, x[:ROWS], y[:ROWS], seed=seed, **parameters)
        both = ours.answers(x[ROWS:]), (theirs.predict_proba if classifies else theirs.predict)(x[ROWS:])
        losses.append([loss_of(answers, y[ROWS:], parameters) for answers in both])
    our_loss, their_loss = np.mean(losses, axis=0)
    assert our_loss == pytest.approx(their_loss, rel=0.05)
