"""Confidence, its place in a budget, and smoothing: in Python and in the command."""

import csv
import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sapwood

SHOULDER = Path(__file__).parents[2] / "data" / "shoulder" / "new.csv"


def command(*words, status=0):
    run = subprocess.run([os.environ["SAPWOOD"], *map(str, words)], capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    return run.stdout if status == 0 else run.stderr


def test_the_confidence_is_the_labels_probability(satellite):
    X, y = satellite
    boost = sapwood.GradientBoostingClassifier(n_estimators=5).fit(X, y)
    model = boost.model_
    labels, percents = model.predict_confidence(X)
    assert (labels == model.predict(X)).all()
    assert (boost.predict_confidence(X)[1] == percents).all()
    assert percents.dtype == np.uint8
    assert np.abs(percents - 100 * model.predict_proba(X).max(axis=1)).max() < 1
    with pytest.raises(sapwood.Error, match="gives no confidences"):
        sapwood.DecisionTreeRegressor(max_depth=1).fit(X, X["x.1"]).model_.predict_confidence(X)


@pytest.mark.parametrize("layout", ["table", "if-else"])
def test_a_budget_covers_the_confidence_and_the_file_remembers_it(satellite, tmp_path, layout):
    X, y = (part.iloc[::8] for part in satellite)
    search = sapwood.BudgetClassifier(900, input="uint8", layout=layout, kind="forest", confidence=True).fit(X, y)
    search.model_.save(tmp_path / "m")
    X.head(20).to_csv(tmp_path / "rows.csv", index=False)
    result = json.loads(command("verify", tmp_path / "m", tmp_path / "rows.csv", "--json"))
    each = result["function_flash_bytes"]
    assert result["measured"] == ["model_predict", "model_predict_confidence"]
    assert each["model_predict"] + each["model_predict_confidence"] == result["flash_bytes"]
    assert result["flash_bytes"] <= search.flash_bytes_ <= 900
    assert each["model_predict_proba"] > each["model_predict_confidence"]


def test_many_classes_share_a_scale_and_so_keep_the_confidence_small():
    y = np.arange(240) % 80
    X = y[:, None] + np.random.default_rng(0).normal(0, 1, (len(y), 2))
    model = sapwood.BudgetClassifier(1500, kind="forest", fixed={"n_estimators": 3}, confidence=True).fit(X, y).model_
    result = model.verify(X[:20])
    assert result.mismatches == 0
    assert result.flash_bytes <= 1500
    assert result.function_flash_bytes["model_predict_confidence"] <= 300


def test_a_programs_own_wrapper_keeps_its_name(satellite, tmp_path):
    X, y = satellite
    sapwood.RandomForestClassifier(2, max_depth=2).fit(X, y).model_.generate(tmp_path / "fan.h", layout="table")
    (tmp_path / "use.c").write_text(
        '#include "fan.h"\nuint8_t fan_percent;\n'
        "int32_t fan_classify(const float *x) { return fan_predict_confidence(x, &fan_percent); }"
    )
    subprocess.run(["gcc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "use.c"], cwd=tmp_path, check=True)


def test_only_a_classifiers_budget_takes_confidence(satellite, tmp_path):
    X, _ = satellite
    with pytest.raises(sapwood.Error, match="only a classifier"):
        sapwood.BudgetRegressor(900, confidence=True).fit(X, X["x.1"])
    assert "go with --flash" in command("train", SHOULDER, "--confidence", "-o", tmp_path / "m", status=2)


def commonest_of_last(labels, recordings, length):
    for w in range(len(labels)):
        newest_first = [labels[i] for i in range(w, max(w - length, -1), -1) if recordings[i] == recordings[w]]
        yield Counter(newest_first).most_common(1)[0][0]


def test_smoothed_labels_are_the_same_everywhere(tmp_path):
    samples = pd.read_csv(SHOULDER)
    weak = sapwood.WindowClassifier(25, fixed={"n_estimators": 2, "max_depth": 3})
    model = weak.fit(samples, "exercise", recording="run", groups="person").model_
    plain, windows = model.predict(samples), model.windows(samples, True)
    expected = np.array(list(commonest_of_last(plain, windows.recording, 4)))
    assert (expected != plain).any()
    assert (model.predict(samples, smooth=4) == expected).all()
    assert model.verify(samples, smooth=4).function_flash_bytes["model_smooth"] > 0

    model.save(tmp_path / "m")
    lines = csv.reader(command("predict", tmp_path / "m", SHOULDER, "--smooth", 4).splitlines()[1:])
    assert [line[0] for line in lines] == list(expected)
    # Windows with no label are not scored, but a device would still see them.
    samples.loc[samples.groupby("run").cumcount().between(100, 160), "exercise"] = None
    samples.to_csv(tmp_path / "gaps.csv", index=False)
    scored = model.windows(samples, True)
    places = zip(windows.recording, windows.first_sample, strict=True)
    label_at = dict(zip(places, expected, strict=True))
    labels = [label_at[place] for place in zip(scored.recording, scored.first_sample, strict=True)]
    result = json.loads(command("eval", tmp_path / "m", tmp_path / "gaps.csv", "--smooth", 4, "--json"))
    assert result["rows"] < len(plain)
    assert result["accuracy"] == pytest.approx(np.mean(scored.targets == labels))
    assert weak.score(samples, smooth=4) == weak.evaluate(samples, smooth=4).accuracy == result["accuracy"]
    assert weak.score(samples) != result["accuracy"]

    model.generate(tmp_path / "m.h", smooth=4)
    (tmp_path / "use.cpp").write_text(
        '#include "m.h"\nm::Label f(m::state_t &s, uint8_t &p) { return m::smooth(s, m::predict_confidence(s, p)); }'
    )
    subprocess.run(
        ["g++", "-fsyntax-only", "-Wall", "-Wextra", "-Wconversion", "-Werror", "use.cpp"], cwd=tmp_path, check=True
    )
    with pytest.raises(sapwood.Error, match="at most 32"):
        model.predict(samples, smooth=33)


def test_rows_cannot_be_smoothed(satellite):
    X, y = satellite
    with pytest.raises(sapwood.Error, match="no order in time"):
        sapwood.DecisionTreeClassifier(max_depth=1).fit(X, y).model_.predict(X, smooth=3)
