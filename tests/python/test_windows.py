"""Training on recordings, and the models that take them."""

import io
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.base import clone

import sapwood

SHOULDER = Path(__file__).parents[2] / "data" / "shoulder"
CHANNELS = ["ax", "ay", "az"]
FEW = {"n_estimators": 5}


@pytest.fixture(scope="module")
def samples():
    """Three people's 21 recordings of 500 samples."""
    table = pd.read_csv(SHOULDER / "new.csv")
    return table.assign(ms=20 * table.groupby("run").cumcount())


@pytest.fixture(scope="module")
def fitted(samples):
    return sapwood.WindowClassifier("2s", fixed=FEW).fit(samples, "exercise", recording="run", groups="person")


def command(folder, words):
    run = subprocess.run([os.environ["SAPWOOD"], *words.split()], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_the_command_gives_the_same_bytes_features_and_labels(samples, fitted, tmp_path):
    samples.to_csv(tmp_path / "s.csv", index=False)
    command(tmp_path, "train s.csv --target exercise --recording run --group person --window 2s --n-estimators 5 -o m")
    assert fitted.model_.to_bytes() == (tmp_path / "m").read_bytes()
    model = sapwood.load(tmp_path / "m")
    assert (model.channels, model.window, model.hop, model.rate) == (CHANNELS, 100, 50, 50)
    windows = model.windows(samples)
    written = pd.read_csv(io.StringIO(command(tmp_path, "features m s.csv")))
    assert list(written) == [*model.features, "recording", "first_sample"]
    assert np.array_equal(written, np.column_stack([windows.features, windows.recording, windows.first_sample]))
    labels = pd.read_csv(io.StringIO(command(tmp_path, "predict m s.csv")))["exercise"]
    assert list(labels) == list(model.predict(samples))
    truth = samples.groupby("run")["exercise"].first()[windows.recording]
    assert model.score(samples) == np.mean(labels.to_numpy() == truth.to_numpy()) > 0.9


def test_a_search_gives_the_commands_bytes_and_keeps_its_budget(samples, tmp_path):
    few = samples[samples["exercise"].isin(["PEN", "ROW"])]
    few.to_csv(tmp_path / "s.csv", index=False)
    options = "--target exercise --recording run --group person --window 64 --model tree --flash 2K --ram 1K"
    command(tmp_path, f"train s.csv {options} -o m")
    search = sapwood.WindowClassifier(64, kind="tree", flash="2K", ram="1K")
    search.fit(few, "exercise", recording="run", groups="person")
    assert search.model_.to_bytes() == (tmp_path / "m").read_bytes()
    verified = search.verify(few)
    assert (verified.cpu, verified.rows) == ("cortex-m4", 6 * 14)
    assert verified.flash_bytes <= search.flash_bytes_ <= 2048
    assert verified.ram_bytes <= 1024
    search.generate(tmp_path / "arm.h", test_vectors=few)
    assert "arm_push(" in (tmp_path / "arm.h").read_text()


def test_a_cpu_may_be_the_path_of_its_description(samples, fitted, tmp_path):
    cpu = tmp_path / "chip.json"
    cpu.write_bytes((SHOULDER.parents[1] / "toolchains" / "cortex-m3" / "cpu.json").read_bytes())
    assert fitted.generate(tmp_path / "arm.h", cpu=cpu) == fitted.generate(tmp_path / "arm.h", cpu="cortex-m3")
    few = samples[samples["exercise"].isin(["PEN", "ROW"])]
    search = clone(sapwood.WindowClassifier(64, channels=["ax"], kind="tree", flash="2K", cpu=cpu))
    assert search.fit(few, "exercise", recording="run").flash_bytes_ <= 2048
    rows = sapwood.BudgetClassifier("1K", kind="tree", cpu=cpu).fit(few[CHANNELS][::20], few["exercise"][::20])
    assert rows.flash_bytes_ <= 1024


def test_a_channel_is_not_lost_to_a_target_of_its_name(samples):
    X = samples[CHANNELS].set_axis(["x", "y", "z"], axis=1)
    y = samples["exercise"].rename("y")
    stump = sapwood.WindowClassifier(20, kind="tree", fixed={"max_depth": 1})
    with pytest.raises(sapwood.Error, match="differs from X's column"):
        stump.fit(X, y)
    assert stump.fit(X.assign(y=pd.factorize(y, sort=True)[0]), y).model_.channels == ["x", "z"]
    with pytest.warns(UserWarning, match="take turns"):
        stump.fit(X.assign(device_id=X.index % 2), y.to_numpy())
    assert stump.set_params(channels="ax").fit(samples, "exercise", recording="run").model_.channels == ["ax"]


def test_every_form_of_the_samples_gives_the_same_windows(samples, fitted):
    expected = fitted.predict_proba(samples)
    values = samples[CHANNELS].to_numpy()
    for X in [
        samples[["az", "run", "ax", "ay"]],
        values.reshape(21, 500, 3),
        np.split(values, 21),
        [part for _, part in samples.groupby("run")],
        sapwood.Recordings(values, recording=samples["run"].to_numpy()),
    ]:
        assert np.array_equal(fitted.predict_proba(X), expected)
    labels = samples["exercise"].to_numpy()[::500]
    from_arrays = clone(fitted).set_params(window=100).fit(np.split(values, 21), labels)
    assert from_arrays.model_.channels == ["c0", "c1", "c2"]
    assert np.array_equal(pickle.loads(pickle.dumps(from_arrays)).predict_proba(values.reshape(21, 500, 3)), expected)


def test_gaps_holes_and_strange_labels_are_warned_of(samples, fitted):
    one = samples[samples["run"] == 1].drop(columns="ms")
    milliseconds = 20 * np.arange(500) + 5000 * (np.arange(500) >= 220)
    with pytest.warns(UserWarning, match="row 220: the time has 1 gap"):
        windows = fitted.windows(one.assign(when=pd.to_datetime(milliseconds, unit="ms", utc=True)))
    assert list(windows.first_sample) == [0, 50, 100, 220, 270, 320, 370]
    with pytest.warns(UserWarning, match="row 7, column 'ay': the value is missing"):
        holed = fitted.windows(one.assign(ay=one["ay"].mask(one.index == 7)))
    repeated = one.assign(ay=one["ay"].mask(one.index == 7, one["ay"][6]))
    assert np.array_equal(holed.features, fitted.windows(repeated).features)
    with pytest.warns(UserWarning, match="'nap' is not one of the model's classes"):
        assert fitted.score(one.assign(exercise="nap")) == 0
    with pytest.warns(UserWarning, match="left out 3 of 9 windows"):
        assert len(fitted.windows(one, one["exercise"].mask(one.index < 160)).targets) == 6


def test_regression_outliers_and_embedding(samples):
    X = samples[CHANNELS].to_numpy().reshape(21, 500, 3)
    regressor = sapwood.WindowRegressor(100, kind="tree").fit(X, X[:, :, 0].ravel())
    assert regressor.predict(X[0])[0] == pytest.approx(X[0, :100, 0].mean())
    assert regressor.score(X, X[:, :, 0].ravel()) > 0.99
    forest = sapwood.WindowIsolationForest(100).fit(X[:7])
    shaken = X[0] + np.random.default_rng(0).integers(-3000, 3000, X[0].shape)
    assert forest.score_samples(shaken).max() < np.median(forest.score_samples(X[:7]))
    assert sapwood.WindowEmbedding(100, fixed=FEW).fit(X).transform(X).sum() == 21 * 9 * 5


def test_refusals_name_their_cause(samples, fitted):
    values = samples[CHANNELS].to_numpy()
    for cause, call in {
        "ram goes with flash": lambda: sapwood.WindowClassifier(ram=100).fit(samples, "exercise"),
        "needs y": lambda: sapwood.WindowClassifier().fit(values),
        "give it with rate=": lambda: sapwood.WindowClassifier("1s").fit(values, samples["exercise"]),
        r"y has the shape \(5,\)": lambda: sapwood.WindowClassifier().fit(values, np.zeros(5)),
        "no column 'az'": lambda: fitted.predict(samples.drop(columns="az")),
        "takes 3 channels": lambda: fitted.predict(values[:, :2]),
        "at 100 Hz, but the model was trained at 50 Hz": lambda: fitted.predict(samples.assign(ms=samples["ms"] / 2)),
    }.items():
        with pytest.raises(sapwood.Error, match=cause):
            call()


@pytest.mark.parametrize("sparse", [csr_matrix, csr_array])
def test_sparse_samples_are_made_dense(samples, sparse):
    values, labels = samples[CHANNELS].clip(lower=0).to_numpy(), samples["exercise"].to_numpy()
    dense = sapwood.WindowClassifier(100, fixed=FEW).fit(values, labels)
    assert clone(dense).fit(sparse(values), labels).model_.to_bytes() == dense.model_.to_bytes()
    assert list(dense.predict([sparse(values[:500]), sparse(values[500:])])) == list(
        dense.predict(np.split(values, [500]))
    )
