"""scikit-learn's own checks of an estimator. docs/python-estimators.md lists the expected failures."""

import pytest
import sklearn.ensemble
import sklearn.tree
from sklearn.utils.estimator_checks import parametrize_with_checks

import sapwood

NAMES = [name for name in sapwood.__all__ if hasattr(sklearn.ensemble, name) or hasattr(sklearn.tree, name)]


def small(name):
    return getattr(sapwood, name)(**({} if hasattr(sklearn.tree, name) else {"n_estimators": 20}))


def expected_failures(estimator):
    reason = {
        sapwood.RandomForestClassifier: "a bootstrap draws among rows, so repeating one changes the draws",
        sapwood.RandomForestRegressor: "a bootstrap draws among rows, so repeating one changes the draws",
        sapwood.IsolationForest: "path lengths count rows, not weight",
        sapwood.RandomTreesEmbedding: "each row gets its own random target",
    }.get(type(estimator))
    return {f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse") if reason}


@parametrize_with_checks([small(name) for name in NAMES], expected_failed_checks=expected_failures)
def test_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_defaults_are_scikit_learns(name):
    theirs = getattr(sklearn.tree if hasattr(sklearn.tree, name) else sklearn.ensemble, name)().get_params()
    ours = getattr(sapwood, name)().get_params()
    theirs = {key: value for key, value in theirs.items() if value not in ("deprecated", "friedman_mse")}
    # Here a column of a categorical type is categories by default.
    theirs.pop("categorical_features", None)
    assert {key: ours[key] for key in theirs} == theirs
