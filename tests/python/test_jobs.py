"""report, inspect, plan, --stages and --continue give in Python what the command gives."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import sapwood


def command(line):
    return subprocess.run([os.environ["SAPWOOD"], *line.split()], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def soil(satellite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = (part.iloc[::3] for part in satellite)
    table = X.assign(soil=y, w=np.arange(len(X)) % 2 + 1)
    table.to_csv("soil.csv", index=False)
    boosted = sapwood.GradientBoostingClassifier(n_estimators=4, random_state=5, subsample=0.8).fit(X, y)
    boosted.save("soil.sapwood")
    return boosted, table


def test_report(soil):
    boosted, table = soil
    boosted.report("bare.html")
    assert Path("bare.html").read_text() == command("report soil.sapwood -o -").replace("soil.sapwood", "the model")
    model = sapwood.load("soil.sapwood")
    page = command("report soil.sapwood soil.csv --weight w --tree 2 -o -")
    model.report("ö.html", "soil.csv", sample_weight="w", tree=2)
    assert Path("ö.html").read_text() == page
    for given in (table, None, "w"), (table.iloc[:, :36].to_numpy(), table["soil"].tolist(), table["w"]):
        model.report("frame.html", *given, tree=2)
        assert Path("frame.html").read_text().replace("the data given", "soil.csv") == page

    with pytest.warns(UserWarning, match="'<mud>' is not one of the model's classes"):
        model.report("odd.html", table, table["soil"].mask(table["w"] == 1, "<mud>"))
    assert "&lt;mud&gt;" in Path("odd.html").read_text()


def test_inspect_and_stages(soil):
    boosted, table = soil
    model = boosted.model_
    assert model.inspect() == json.loads(command("inspect soil.sapwood --json"))
    assert model.summary() + "\n" == command("inspect soil.sapwood")
    assert boosted.to_dot(3) == command("inspect soil.sapwood --dot 3")
    assert list(model.predict(table, stages=2)) == command("predict soil.sapwood soil.csv --stages 2").splitlines()[1:]
    second = list(boosted.staged_predict_proba(table.iloc[:, :36]))[1]
    assert np.array_equal(model.predict_proba(table, stages=2), second)


def test_continuing(soil):
    boosted, table = soil
    command("train soil.csv --continue soil.sapwood --ignore w --n-estimators 2 --max-depth 2 -o more.sapwood")
    for given in table, "soil.csv":
        assert (
            boosted.model_.continued(given, n_estimators=2, max_depth=2).to_bytes() == Path("more.sapwood").read_bytes()
        )


@pytest.mark.parametrize(
    ("given", "options"),
    [
        ({"classes": 3, "n_estimators": 10, "max_depth": 6}, "--classes 3 --n-estimators 10 --max-depth 6"),
        ({"outputs": 2, "weighted": True, "categorical": True}, "--outputs 2 --weighted --categorical"),
        ({"kind": "isolation"}, "--model isolation"),
        (
            {"kind": "boost", "validation_rows": 50, "n_iter_no_change": 3},
            "--model boost --validation-rows 50 --n-iter-no-change 3",
        ),
    ],
)
def test_plan(given, options):
    assert sapwood.plan(1000, 8, **given)._asdict() == json.loads(
        command(f"plan --rows 1000 --features 8 {options} --json")
    )


def test_refusals(soil):
    boosted, table = soil
    model = boosted.model_
    for cause, call in [
        ("model has 24, counted from 0", lambda: model.to_dot(24)),
        ("tree is -1", lambda: model.report("r.html", tree=-1)),
        ("would be overwritten", lambda: model.report("soil.csv", "soil.csv")),
        ("no column 'soil'", lambda: model.report("r.html", table.drop(columns="soil"))),
        ("y has 3 rows", lambda: model.report("r.html", table, table["soil"][:3])),
        ("from 1 to the model's 4", lambda: model.predict(table, stages=5)),
        ("loss", lambda: model.continued(table, loss="exponential")),
        ("rows is 0", lambda: sapwood.plan(0, 8)),
        ("does not apply", lambda: sapwood.plan(10, 8, learning_rate=0.1)),
    ]:
        with pytest.raises(sapwood.Error, match=cause):
            call()
    assert not Path("r.html").exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_memory_caps_every_kind_of_fit(satellite):
    X, y = (part[:200] for part in satellite)
    for estimator in sapwood.AdaBoostClassifier(), sapwood.BudgetClassifier("1K"), sapwood.WindowRegressor(8):
        with pytest.raises(sapwood.Error, match=r"memory|workspace"):
            estimator.set_params(memory=100).fit(X, np.arange(200) // 100)
    fits = [sapwood.RandomForestClassifier(3, random_state=0, memory=cap).fit(X, y) for cap in (None, "256K")]
    assert fits[0].model_.to_bytes() == fits[1].model_.to_bytes()
