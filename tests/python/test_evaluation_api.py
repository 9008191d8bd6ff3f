"""`evaluate` and `cross_validate`, against scikit-learn's metrics and the command."""

import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import sapwood

DRAW = np.random.default_rng(0)
X = pd.DataFrame(DRAW.normal(size=(300, 2)).round(2), columns=["a", "b"])
LEVEL = (X.a + DRAW.normal(0, 0.5, 300)).rename("level")
LABELS = pd.Series(np.digitize(LEVEL, [-0.5, 1]) * 10, name="state")
SITES = DRAW.choice(["east", "north", "south", "west"], 300)


def cross_validated(folder, table, options):
    table.to_csv(folder / "t.csv", index=False)
    command = [os.environ["SAPWOOD"], "train", "t.csv", *options.split(), "--cv", "3", "--json", "-o", "m"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def test_a_classifier_keeps_its_own_labels():
    forest = sapwood.RandomForestClassifier(n_estimators=5, random_state=0).fit(X[:200], LABELS[:200])
    found = forest.evaluate(X[200:], LABELS[200:], groups=SITES[200:], normal=10)
    y, said = LABELS[200:], forest.predict(X[200:])
    assert found.f1 == pytest.approx(metrics.f1_score(y, said, average="macro"))
    assert found.auc == pytest.approx(metrics.roc_auc_score(y != 10, -forest.predict_proba(X[200:])[:, 1]))
    assert np.array_equal(found.confusion, metrics.confusion_matrix(y, said))
    assert [one["label"] for one in found.per_class] == [0, 10, 20]
    assert (found.normal, found.baseline_label, found.r2) == (10, 10, None)
    assert {one["group"]: one["accuracy"] for one in found.per_group} == pytest.approx(
        (y == said).groupby(SITES[200:]).mean().to_dict()
    )
    assert "always saying 10 gets" in str(found)


def test_an_isolation_forest_needs_the_normal_label():
    forest = sapwood.IsolationForest(n_estimators=10, random_state=0).fit(X[LABELS == 10])
    found = forest.evaluate(X, LABELS, normal=10)
    assert found.auc == pytest.approx(metrics.roc_auc_score(LABELS != 10, -forest.score_samples(X)))
    assert found.false_alarms == pytest.approx(np.mean(forest.predict(X[LABELS == 10]) == -1))
    with pytest.raises(sapwood.Error, match="normal="):
        forest.evaluate(X, LABELS)


@pytest.mark.parametrize(
    ("estimator", "y", "options", "metric"),
    [
        (sapwood.RandomForestClassifier(n_estimators=5, random_state=0), LABELS, "--n-estimators 5", "log_loss"),
        (sapwood.BudgetRegressor(300, kind="tree"), LEVEL, "--model tree --flash 300", "r2"),
    ],
)
def test_rows_get_the_scores_of_the_command(tmp_path, estimator, y, options, metric):
    found = sapwood.cross_validate(estimator, X, y, cv=3, groups=SITES, metric=metric)
    options += f" --target {y.name} --group site --metric {metric} --task {'regress' if y is LEVEL else 'classify'}"
    expected = cross_validated(tmp_path, X.join(y).assign(site=SITES), options)
    assert found.scores == pytest.approx(expected["cv_scores"])
    assert [one["group"] for one in found.held_out.per_group] == ["east", "north", "south", "west"]
    assert not hasattr(estimator, "model_")


def test_windows_get_the_scores_of_the_command(tmp_path):
    run = np.repeat(np.arange(12), 64)
    table = pd.DataFrame({"x": np.random.default_rng(1).normal(0, 20 + 8 * (run % 2)).round(), "run": run})
    table = table.assign(state=np.where(run % 2, "loud", "calm"), person=[f"p{number // 4}" for number in run])
    estimator = sapwood.WindowClassifier(16, fixed={"n_estimators": 5})
    found = sapwood.cross_validate(estimator, table, "state", cv=3, recording="run", groups="person")
    expected = cross_validated(
        tmp_path, table, "--target state --window 16 --recording run --group person --n-estimators 5"
    )
    assert found.scores == pytest.approx(expected["cv_scores"])
    assert found.held_out.per_group == expected["cv_held_out"]["per_group"]
    estimator.fit(table, "state", recording="run", groups="person")
    assert [one["rows"] for one in estimator.evaluate(table, groups="person").per_group] == [28, 28, 28]
    assert estimator.evaluate(table).per_group is None


def test_a_class_or_category_that_a_fold_lacks_keeps_its_place():
    kinds = pd.DataFrame({"kind": pd.Series(["a", *["b", "c"] * 15], dtype=object)})
    with pytest.warns(UserWarning) as caught:
        found = sapwood.cross_validate(sapwood.DecisionTreeClassifier(random_state=0), kinds, kinds.kind, cv=3)
    assert any("(a) lies in one fold" in str(warning.message) for warning in caught)
    assert [(one["label"], one["recall"]) for one in found.held_out.per_class] == [("a", 0), ("b", 1), ("c", 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"cv": 1}, "from 2"),
        ({"cv": [0]}, "number of folds"),
        ({"metric": "r2"}, "classifier"),
        ({"groups": [0] * 300}, "two groups"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(sapwood.Error, match=cause):
        sapwood.cross_validate(sapwood.DecisionTreeClassifier(), X, LABELS, **arguments)
