"""Saved models: through `sapwood convert`, and through `convert` with a path."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import lightgbm
import numpy as np
import pytest
import xgboost
from same_answers import LGB
from sklearn.tree import DecisionTreeRegressor

import sapwood
from sapwood._convert import command as converter

pytestmark = pytest.mark.filterwarnings("ignore:the model was trained on float64")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def states(mixed):
    X, wear = mixed
    labels = np.array(["new", "worn", "über"])
    numbers = np.digitize(wear, wear.quantile([0.3, 0.7]))
    X.assign(State=labels[numbers]).iloc[:, ::-1].to_csv("fans.csv", index=False)
    return X, numbers, labels


@pytest.fixture
def convert(monkeypatch, capsys):
    """The companion program, in this process, which has already imported the libraries."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["sapwood-convert", "-o", "m.sapwood", *line.split()])
        monkeypatch.setattr(converter.signal, "signal", lambda *_: None)
        return converter.main(), *capsys.readouterr()

    return run


def command(line, program=None, **how):
    return subprocess.run([program or os.environ["SAPWOOD"], *line.split()], capture_output=True, text=True, **how)


def xgb(X, y, **parameters):
    return xgboost.XGBClassifier(n_estimators=4, max_depth=3, enable_categorical=True, **parameters).fit(X, y)


def test_the_command_runs_the_converter(states):
    X, numbers, labels = states
    source = lightgbm.LGBMClassifier(**LGB).fit(X, labels[numbers])
    Path("-lüfter").write_bytes(source.booster_.model_to_string().replace("\n", "\r\n").encode())
    done = command("convert --data fans.csv --target state --json -o ö.sapwood -- -lüfter")
    assert (done.returncode, done.stderr) == (0, "")
    summary = json.loads(done.stdout)
    assert (summary["features"], summary["classes"], summary["targets"]) == (list(X), list(labels), ["State"])
    assert command("predict ö.sapwood fans.csv").stdout.split()[1:] == list(source.predict(X))


def test_without_the_converter():
    Path("m.json").write_text("{}")
    alone = shutil.copy(os.environ["SAPWOOD"], ".")
    done = command("convert m.json -o m.sapwood", alone, env={"PATH": str(Path("bin").absolute())})
    assert done.returncode == 1 and "Python package" in done.stderr
    assert command("convert m.json -o m.json").returncode == 2


@pytest.mark.parametrize("name", ["m.json", "m.ubj"])
def test_xgboost_with_labels_from_the_data(states, convert, name):
    X, numbers, labels = states
    source = xgb(X, numbers)
    source.save_model(name)
    assert convert(f"{name} --data fans.csv --target state")[0] == 0
    assert list(sapwood.load("m.sapwood").predict(X)) == list(labels[source.predict(X)])
    assert list(sapwood.convert(name).predict(X)) == list(source.predict(X))


def test_labels_in_another_order_are_refused(states, convert):
    X, numbers, labels = states
    xgb(X, 2 - numbers).save_model("m.json")
    status, _, errors = convert("m.json --data fans.csv --target state")
    assert status == 1 and "suggest the order 'über', 'worn', 'new'" in errors and not Path("m.sapwood").exists()
    assert convert("m.json --data fans.csv --target state --class über --class worn --class new")[0] == 0
    assert np.mean(sapwood.load("m.sapwood").predict(X) == labels[numbers]) > 0.7


def test_names_for_a_model_of_arrays(states, convert):
    X, numbers, _ = states
    X = X[["speed", "load ratio"]]
    xgb(X.to_numpy(), numbers > 0).save_model("m.json")
    status, printed, _ = convert("m.json --feature a --feature b --class 10 --class 5 --target worn")
    model = sapwood.load("m.sapwood")
    assert (status, model.features, list(model.classes), model.targets) == (0, ["a", "b"], [10, 5], ["worn"])
    assert "classify worn into 2 classes" in printed
    assert "has 2 features" in convert("m.json --feature a")[2]
    assert "names that differ" in convert("m.json --class a --class a")[2]
    X.to_csv("two.csv", index=False)
    assert json.loads(convert("m.json --data two.csv --json")[1])["features"] == list(X)
    assert convert("m.json --data fans.csv")[0] == 1


def test_a_saved_estimator_that_stopped_early_keeps_its_best_round(mixed):
    X, wear = mixed
    source = xgboost.XGBRegressor(n_estimators=40, learning_rate=1, early_stopping_rounds=3, enable_categorical=True)
    source.fit(X[:200], wear[:200], eval_set=[(X[200:], wear[200:])], verbose=False).save_model("m.json")
    model = sapwood.convert("m.json")
    assert model.n_trees == source.best_iteration + 1 < source.get_booster().num_boosted_rounds()
    assert np.allclose(model.predict(X), source.predict(X))


class Marker:
    def __reduce__(self):
        return Path("unpickled").touch, ()


@pytest.mark.parametrize("how", [0, 2, 5, "zlib", "gzip", "bz2", "xz", "lzma"])
def test_a_pickle_is_loaded_only_if_allowed(convert, how):
    def save(thing):
        if isinstance(how, int):
            Path("m.json").write_bytes(pickle.dumps(thing, how))
        else:
            joblib.dump(thing, "m.json", compress=how)

    tree = DecisionTreeRegressor().fit([[0], [1]], [3, 4])
    tree.marker = Marker()
    save(tree)
    status, _, errors = convert("m.json")
    assert status == 1 and "runs whatever code" in errors and "--allow-pickle" in errors
    assert "convert FILE -o MODEL --allow-pickle" in command("inspect m.json").stderr
    for call in sapwood.load, sapwood.convert:
        with pytest.raises(sapwood.Error, match="allow_pickle=True"):
            call("m.json")
    assert not Path("unpickled").exists()
    assert convert("m.json --allow-pickle")[0] == 0 and Path("unpickled").exists()
    assert list(sapwood.load("m.sapwood").predict([[0], [1]])) == [3, 4]


def test_other_files_get_their_cause(states, convert, monkeypatch):
    X, numbers, _ = states
    source, booster = xgb(X, numbers), lightgbm.LGBMClassifier(**LGB).fit(X, numbers).booster_
    source.save_model("m.json")
    source.save_model("m.ubj")
    booster.save_model("m.txt")
    for name, library in ("m.json", "XGBoost"), ("m.ubj", "XGBoost"), ("m.txt", "LightGBM"):
        assert f"{library}'s; make one of it with `sapwood convert" in command(f"generate {name} -o m.h").stderr
        with pytest.raises(sapwood.Error, match=r"sapwood\.convert\(path\)"):
            sapwood.load(name)
        Path("cut").write_bytes(Path(name).read_bytes()[:2000])
        assert "cut short" in convert("cut")[2]
    Path("dump.json").write_text(json.dumps(booster.dump_model(), indent=4))
    source.get_booster().dump_model("trees.json", dump_format="json")
    for name in "dump.json", "trees.json", "fans.csv":
        assert "save_model()" in convert(name)[2]
    assert "cannot read absent: No such file" in convert("absent")[2]
    monkeypatch.setitem(sys.modules, "xgboost", None)
    assert "pip install xgboost" in convert("m.json")[2]
    assert not Path("m.sapwood").exists()
