"""Thresholds in Python: those that `convert` takes over, and those that estimators choose for a rate."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import sapwood


def faults(seed, rows):
    draw = np.random.default_rng(seed)
    y = draw.choice(["fault", "ok"], rows, p=[0.3, 0.7])
    return (draw.normal(size=(rows, 3)) + np.outer(y == "fault", [1.5, 0.5, 0])).astype(np.float32), y


X, y = faults(0, 900)
X_NEW, Y_NEW = faults(1, 4000)
FOREST = ensemble.RandomForestClassifier(10, random_state=0)
BOOST = ensemble.GradientBoostingClassifier(n_estimators=10, random_state=0)
ADABOOST = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=3), n_estimators=10, random_state=0)
TREE = DecisionTreeClassifier(max_depth=3, random_state=0)


def assert_same_labels(source, plain, rows=X):
    model = sapwood.convert(source, rows)
    assert list(model.predict(X_NEW)) == list(source.predict(X_NEW)) != list(plain.predict(X_NEW))
    return model


@pytest.mark.parametrize("pos_label", [None, "fault", "ok"])
@pytest.mark.parametrize(
    ("estimator", "method", "threshold"),
    [
        (FOREST, "auto", 0.3),  # many rows have exactly this
        (BOOST, "predict_proba", 0.4),
        (BOOST, "decision_function", 0.3),
        (ADABOOST, "predict_proba", 0.4),
        (ADABOOST, "decision_function", -0.5),
        (ensemble.HistGradientBoostingClassifier(max_iter=10), "decision_function", 0.3),
        (sapwood.RandomForestClassifier(10, random_state=0), "auto", 0.3),
    ],
)
def test_a_fixed_threshold(estimator, method, threshold, pos_label):
    source = FixedThresholdClassifier(estimator, threshold=threshold, pos_label=pos_label, response_method=method)
    model = assert_same_labels(source.fit(X, y), source.estimator_)
    assert model.normal == ("ok" if pos_label == "fault" else "fault")


def test_a_threshold_that_equals_a_leafs_probability():
    tree = clone(TREE).fit(X, y)
    for threshold in np.unique(tree.predict_proba(X)[:, 1]):
        source = FixedThresholdClassifier(FrozenEstimator(tree), threshold=threshold)
        assert list(sapwood.convert(source).predict(X_NEW)) == list(source.predict(X_NEW))


@pytest.mark.parametrize("scoring", ["balanced_accuracy", make_scorer(f1_score, pos_label="fault")])
def test_a_tuned_threshold_inside_and_around_a_pipeline(scoring):
    around = TunedThresholdClassifierCV(make_pipeline(StandardScaler(), BOOST), scoring=scoring, cv=2).fit(X, y)
    assert_same_labels(around, around.estimator_)
    inside = make_pipeline(StandardScaler(), TunedThresholdClassifierCV(BOOST, scoring=scoring, cv=2)).fit(X, y)
    assert assert_same_labels(inside, around.estimator_).verify(X, cpu="host").mismatches == 0


def test_the_proof_sees_another_threshold():
    class Stricter(FixedThresholdClassifier):
        def predict(self, X):
            return self.classes_[(self.predict_proba(X)[:, 1] >= self.threshold + 0.1).astype(int)]

    with pytest.raises(sapwood.Error, match="labels differ"):
        sapwood.convert(Stricter(BOOST, threshold=0.4).fit(X, y), X)


@pytest.mark.parametrize("options", [{"fixed": {"n_estimators": 40}}, {"flash": 400, "kind": "boost"}])
def test_an_alarm_classifier(options):
    fitted = clone(sapwood.AlarmClassifier(normal="ok", false_alarms="5%", **options)).fit(X, y)
    raised = fitted.predict(X_NEW) != "ok"
    assert 0.025 < raised[Y_NEW == "ok"].mean() < 0.075
    assert fitted.false_alarms_ <= 0.05
    assert fitted.recall_ == pytest.approx(raised[Y_NEW != "ok"].mean(), abs=0.1)
    assert hasattr(fitted, "flash_bytes_") == ("flash" in options)
    with pytest.raises(sapwood.Error, match="one of the classes"):
        fitted.set_params(normal=0).fit(X, y)


@pytest.mark.parametrize("flash", [None, 600])
def test_an_anomaly_detector(flash):
    fitted = sapwood.AnomalyDetector(flash, false_alarms=0.05).fit(X[y == "ok"], X_val=X_NEW[Y_NEW == "ok"])
    assert (fitted.predict(X_NEW[Y_NEW == "ok"]) == -1).mean() == pytest.approx(fitted.false_alarms_)
    assert 0.04 < fitted.false_alarms_ <= 0.05
    assert list(fitted.decision_function(X_NEW) < 0) == list(fitted.predict(X_NEW) == -1)
    assert fitted.predict([[6, 6, 6]])[0] == -1
    with pytest.warns(UserWarning, match="too few to pin down"):
        sapwood.AnomalyDetector().fit(X[:200])


def test_windows():
    draw = np.random.default_rng(0)
    recording = np.repeat(np.arange(40), 160)
    loud = recording % 4 == 0
    samples = (draw.normal(size=(len(recording), 1)) * np.where(loud, 60, 20)[:, np.newaxis]).round()
    options = {"window": 16, "hop": 16, "false_alarms": 0.05}
    detector = sapwood.WindowIsolationForest(flash=1500, **options).fit(samples[~loud], recording=recording[~loud])
    assert detector.flash_bytes_ <= 1500
    assert 0.025 < detector.false_alarms_ <= 0.05
    assert (detector.predict(samples[loud]) == -1).mean() > 0.9
    classifier = sapwood.WindowClassifier(kind="boost", normal=False, **options).fit(samples, loud, recording=recording)
    assert classifier.model_.normal is False
    assert classifier.recall_ > 0.9
