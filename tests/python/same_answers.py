"""What the tests of `convert` mean by the same answers, apart from its own proof."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier

FEW = {"n_estimators": 8, "random_state": 0}
LGB = FEW | {"verbose": -1, "n_jobs": 1, "min_child_samples": 5, "min_data_per_group": 5}
HIST = {"max_iter": 8, "random_state": 0, "min_samples_leaf": 5}


def assert_same_answers(model, source, X):
    if not is_classifier(source):
        expected = source.predict(X.copy())
        assert_allclose(model.predict(X), expected, rtol=1e-15, atol=3e-6 * np.ptp(expected) + 1e-5)
        return
    expected = source.predict_proba(X.copy())
    assert_allclose(model.predict_proba(X), expected, atol=2e-5)
    leading = np.sort(expected, axis=1)[:, -2:]
    clear = leading[:, 1] - leading[:, 0] > 4e-5
    assert_array_equal(model.predict(X)[clear], source.predict(X.copy())[clear])


def keeps_categories(source):
    """XGBoost has kept the names of categories since 3.1."""
    return hasattr(source, "get_booster") and hasattr(source.get_booster(), "get_categories")
