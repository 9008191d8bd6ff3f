"""Python reads files as the command does, and trains the same bytes from them."""

import itertools
import json
import os
import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import sapwood

FEW = {"n_estimators": 3, "max_depth": 4}


@pytest.fixture(autouse=True)
def in_a_folder_that_is_not_ascii(tmp_path, monkeypatch):
    (tmp_path / "größe").mkdir()
    monkeypatch.chdir(tmp_path / "größe")


def command(line):
    return subprocess.run([os.environ["SAPWOOD"], *line.split()], check=True, capture_output=True, text=True).stdout


def trained(line):
    command(f"train {line} --n-estimators 3 --max-depth 4 -o cli.sapwood")
    return sapwood.load("cli.sapwood")


@pytest.fixture
def fans(mixed):
    X, wear = mixed
    table = X.assign(state=np.where(wear > wear.median(), "müde", "gut"), w=np.arange(len(X)) % 3 + 1, wear=wear)
    table.loc[5, "state"] = None
    table.to_csv("lüfter.csv", sep=";", decimal=",", encoding="cp1252")
    return table


def test_a_table_trains_the_commands_model(fans):
    with pytest.warns(UserWarning) as notes:
        data = sapwood.read_table(
            "lüfter.csv", "STATE", weight="w", ignore="wear", categorical=["part"], encoding="windows-1252"
        )
    assert any("unnamed index" in str(note.message) for note in notes) and len(notes) == 2
    assert notes[0].filename == __file__
    assert (data.task, data.X.shape, set(data.y)) == ("classify", (1199, 4), {"gut", "müde"})
    forest = sapwood.RandomForestClassifier(random_state=0, **FEW).fit(data.X, data.y, data.sample_weight)
    same = trained("lüfter.csv --target state --weight w --ignore wear --categorical part --encoding windows-1252")
    assert forest.model_.to_bytes() == same.to_bytes()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_several_outputs_groups_and_no_target(fans):
    data = sapwood.read_table("lüfter.csv", ["wear", "w"], encoding="cp1252")
    assert data.task == "regress" and np.allclose(data.y, fans[["wear", "w"]])
    grouped = sapwood.read_table("lüfter.csv", group="w", encoding="cp1252")
    assert grouped.y is None and list(grouped.groups[:4]) == ["1", "2", "3", "1"]


def test_a_table_for_a_model(mixed):
    X, wear = mixed
    y = pd.Series(np.where(wear > wear.median(), "worn", "fine"), name="state")
    forest = sapwood.RandomForestClassifier(**FEW).fit(X, y)
    shouted = X.assign(mode=X["mode"].str.upper(), STATE=y.str.upper()).iloc[:, ::-1]
    shouted = shouted.rename(columns={"load ratio": "Load_Ratio", "speed": "SPEED"})
    shouted.to_csv("new.csv", index=False)
    expected = forest.predict(X)
    data = sapwood.read_table("new.csv", True, model=forest)
    assert list(data.y) == list(y)
    for given in "new.csv", data, data.X, shouted:
        assert list(forest.model_.predict(given)) == list(expected)
    for given in "new.csv", data, shouted:
        assert forest.model_.score(given) == pytest.approx(np.mean(expected == y))
    assert list(forest.predict("new.csv")) == list(forest.predict(X.rename(columns=str.upper))) == list(expected)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_model_keeps_how_its_file_was_read():
    lines = [f"{at + 1},{-9999 if at % 4 == 0 else at % 7},{'ab'[at % 4 == 0]}" for at in range(40)]
    Path("log.csv").write_text("\n".join(["id,level,state", *lines[:20], "21,3.x,a", *lines[20:]]) + "\n")
    data = sapwood.read_table("log.csv", "state", missing=-9999, skip_bad_rows=True, features="id")
    assert data.X.shape == (40, 2) and data.X["level"].isna().sum() == 10
    model = sapwood.RandomForestClassifier(random_state=0, **FEW).fit(data.X, data.y).model_
    assert model.to_bytes() == trained("log.csv --target state --missing=-9999 --skip-bad-rows --feature id").to_bytes()
    assert sapwood.read_table("log.csv", model=model, skip_bad_rows=True).X.equals(data.X)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("estimator", "methods"),
    [
        (sapwood.DecisionTreeClassifier(), "predict predict_log_proba predict_confidence apply decision_path"),
        (sapwood.RandomForestRegressor(**FEW), "predict apply decision_path"),
        (sapwood.GradientBoostingClassifier(**FEW), "decision_function apply staged_predict staged_predict_proba"),
        (sapwood.IsolationForest(3), "predict score_samples decision_function"),
        (sapwood.RandomTreesEmbedding(3), "transform"),
    ],
)
def test_answers_stay_in_step_with_a_files_lines(estimator, methods):
    X = pd.DataFrame({"a": np.arange(40), "b": np.arange(40) % 7, "c": np.arange(40) % 5})
    header, *lines = X.to_csv(index=False).splitlines()
    lines = [*lines[:10], header, header, *lines[10:30], "rebooting", *lines[30:], "3"]
    Path("log.csv").write_text("\n".join([header, *lines]) + "\n")
    is_row = np.array([line[0].isdigit() and "," in line for line in lines])
    estimator = clone(estimator).fit(X, X["b"] // 3)
    for owner, name in itertools.product([estimator, estimator.model_], methods.split()):
        if not hasattr(owner, name):
            continue
        by_path, expected = (first_array(getattr(owner, name)(given)) for given in ("log.csv", X))
        assert len(by_path) == len(lines) and (by_path[is_row] == expected).all()
        is_sparse = name in ("decision_path", "transform")
        assert (by_path[~is_row] == 0).all() if is_sparse else pd.isna(by_path[~is_row]).all()


def first_array(answer):
    """Of a pair, or of the stages."""
    first = next(iter(answer)) if isinstance(answer, tuple | Iterator) else answer
    return first.toarray() if hasattr(first, "toarray") else first


def test_validation_rows_are_never_read_for_an_earlier_fit():
    X = pd.DataFrame({"a": list("xyz") * 10})
    X.to_csv("held.csv", index=False)
    boost = sapwood.GradientBoostingRegressor(n_estimators=2, n_iter_no_change=1).fit(X[X["a"] != "x"], np.arange(20))
    with pytest.raises(sapwood.Error, match="read_table"):
        boost.fit(X, np.arange(30), X_val="held.csv", y_val=np.arange(30))


def test_a_fit_says_what_it_took(mixed):
    X, wear = mixed
    X.assign(wear=wear).to_csv("wear.csv", index=False)
    line = "train wear.csv --target wear --n-estimators 3 --max-depth 4 --threads 1 --memory 1M --json -o cli.sapwood"
    summary, data = json.loads(command(line)), sapwood.read_table("wear.csv", "wear")
    model = sapwood.RandomForestRegressor(n_jobs=1, memory="1M", random_state=0, **FEW).fit(data.X, data.y).model_
    for name in "rows", "kernel", "workspace_bytes":
        assert getattr(model.training, name) == summary[name]
    assert model.training.seconds > 0 and model.continued(data.X[:99], data.y[:99], n_estimators=1).training.rows == 99
    assert sapwood.load("cli.sapwood").training is None


def test_one_column_does_not_serve_two_features():
    X = pd.DataFrame({"a": [0, 1, 2, 3], "A": [3, 1, 2, 0]})
    model = sapwood.DecisionTreeRegressor().fit(X, [0, 1, 2, 3]).model_
    assert list(model.predict(X[["A", "a"]])) == [0, 1, 2, 3]
    with pytest.raises(sapwood.Error, match="lacks 1 of the model's columns, such as 'A'"):
        model.predict(X[["a"]])


def test_faults_are_named_in_pythons_spelling(fans):
    latin = os.fsdecode(b"\xe4.csv")
    for name in "ab.csv", latin:
        Path(name).write_text("a,b\n1,2\n3,4\n")
    for error, cause, call in [
        (sapwood.Error, "encoding=", lambda: sapwood.read_table("lüfter.csv", "state")),
        (sapwood.Error, "for target=", lambda: sapwood.read_table("lüfter.csv", "soil", encoding="cp1252")),
        (sapwood.Error, "separator: it takes one", lambda: sapwood.read_table("lüfter.csv", separator=";;")),
        (sapwood.Error, "skip_rows cannot be -1", lambda: sapwood.read_table("lüfter.csv", skip_rows=-1)),
        (sapwood.Error, "a table is one file", lambda: sapwood.read_table(".")),
        (sapwood.Error, "read_table", lambda: sapwood.RandomForestClassifier().fit("lüfter.csv", "state")),
        (sapwood.Error, "whole Dataset", lambda: sapwood.IsolationForest().fit(sapwood.read_table("ab.csv"))),
        (
            sapwood.Error,
            "whole Dataset",
            lambda: sapwood.cross_validate(sapwood.IsolationForest(), sapwood.read_table("ab.csv")),
        ),
        (sapwood.Error, "for y=", lambda: sapwood.WindowRegressor(8).fit("ab.csv", "c")),
        (sapwood.Error, "y is the name", lambda: sapwood.WindowRegressor(8).fit("ab.csv", np.zeros(2))),
        (sapwood.Error, r"\\xe4\.csv", lambda: sapwood.read_table(latin, "c")),
        (TypeError, "no option 'sep'", lambda: sapwood.read_table("lüfter.csv", sep=";")),
        (FileNotFoundError, "-", lambda: sapwood.read_table("-")),
    ]:
        with pytest.raises(error, match=cause):
            call()


def wave(period, samples=96):
    return pd.DataFrame({"ax": np.sin(np.arange(samples) * 6.3 / period).round(3), "ay": np.arange(samples) % period})


def folders():
    for label, period in ("gehen", 9), ("läufen", 4):
        Path("data", label).mkdir(parents=True)
        for take in range(2):
            times = pd.date_range("2024-05-01 12:00:00.007", periods=96, freq="20ms")
            wave(period + take).assign(stamp=times).to_csv(f"data/{label}/{take}.csv", index=False)
    return "data", "", {}


def sketches():
    """No header, and a blank line after each gesture."""
    Path("data").mkdir()
    for label, period in ("flex", 9), ("punch", 4):
        gestures = [wave(period + at % 2, 27).to_csv(index=False, header=False) for at in range(5)]
        Path(f"data/{label}.csv").write_text("\n".join(gestures))
    return "data", "", {}


def one_log():
    runs = [wave(4 + 5 * (run % 2)).assign(move=run % 2, run=run, who="ab"[run // 2]) for run in range(4)]
    pd.concat(runs).assign(millis=np.arange(384) ** 2).to_csv("log.csv", index=False)
    roles = {"target": "move", "recording": "run", "group": "who", "ignore": "millis"}
    return "log.csv", " ".join(f"--{role} {name}" for role, name in roles.items()), roles


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("write", [folders, sketches, one_log])
def test_recordings_train_the_commands_model(write):
    path, options, roles = write()
    same = trained(f"{path} {options} --window 16")
    recordings = sapwood.read_recordings(path, **roles)
    watch = sapwood.WindowClassifier(16, fixed=FEW).fit(recordings)
    assert watch.model_.to_bytes() == same.to_bytes()
    if not roles:
        assert sapwood.WindowClassifier(16, fixed=FEW).fit(path).model_.to_bytes() == same.to_bytes()

    lines = [line.split(",") for line in command(f"predict cli.sapwood {path}").splitlines()[1:]]
    windows = watch.windows(path, True)
    ours = zip(watch.predict(path), windows.recording, windows.first_sample, strict=True)
    assert [list(map(str, cells)) for cells in ours] == lines
    accuracy = np.mean(watch.predict(path) == windows.targets)
    for given in path, recordings, sapwood.read_recordings(path, True, model=watch):
        assert watch.score(given) == pytest.approx(accuracy)

    command(f"train {path} --continue cli.sapwood --n-estimators 2 -o more.sapwood")
    assert same.continued(path, n_estimators=2).to_bytes() == sapwood.load("more.sapwood").to_bytes()


def test_a_note_names_the_recording():
    folders()
    wave(4).assign(stamp=pd.date_range("2024-05-01", periods=96, freq="20ms")).mask(
        lambda frame: (frame.index == 7)[:, None] & (frame.columns == "ay")
    ).to_csv("data/läufen/1.csv", index=False)
    with pytest.warns(UserWarning, match="läufen.1.csv, sample 7, column 'ay'"):
        watch = sapwood.WindowClassifier(16, fixed=FEW).fit("data")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(watch.predict(wave(4).rename(columns=str.upper))) == 11
