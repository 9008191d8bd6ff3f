"""Files, generated predictors and flash budgets from Python, beside the command's."""

import ast
import io
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone

import sapwood

ROOT = Path(__file__).parents[2]


def command(*words):
    return subprocess.run([os.environ["SAPWOOD"], *map(str, words)], check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="module")
def table(mixed, tmp_path_factory):
    """A file, and the data frame that pandas reads from it."""
    X, y = mixed
    path = tmp_path_factory.mktemp("table") / "wear.csv"
    labels = {"state": pd.cut(y, 3, labels=["new", "used", "bad"]), "grade": (y.rank() // 400).astype(int) * 4 - 2}
    X.assign(wear=y.round(3), **labels).to_csv(path, index=False)
    return path, pd.read_csv(path)


@pytest.mark.parametrize(
    ("estimator", "target", "options"),
    [
        (sapwood.RandomForestClassifier(5, random_state=7), "state", "--n-estimators 5 --seed 7"),
        (sapwood.DecisionTreeClassifier(random_state=0), "grade", "--model tree"),
        (sapwood.GradientBoostingRegressor(loss="huber", random_state=0), "wear", "--model boost --loss huber"),
        (sapwood.IsolationForest(contamination=0.1, random_state=0), None, "--model isolation --contamination 0.1"),
    ],
)
def test_python_and_the_command_write_the_same_files(table, tmp_path, estimator, target, options):
    path, frame = table
    others = [name for name in ("wear", "state", "grade") if name != target]
    roles = [f"--ignore={name}" for name in others] + ([f"--target={target}"] if target else [])
    command("train", path, *roles, *options.split(), "-o", tmp_path / "theirs.sapwood")
    X = frame.iloc[:, :4]
    estimator = clone(estimator).fit(X, frame.get(target))
    estimator.save(tmp_path / "ours.sapwood")
    assert (tmp_path / "ours.sapwood").read_bytes() == (tmp_path / "theirs.sapwood").read_bytes()

    # A loaded model finds its columns by name, and its labels have their types back.
    loaded = sapwood.load(tmp_path / "theirs.sapwood")
    printed = pd.read_csv(io.BytesIO(command("predict", tmp_path / "ours.sapwood", path))).iloc[:, 0].to_numpy()
    assert_array_equal(loaded.predict(frame.iloc[:, ::-1]), estimator.predict(X))
    assert_array_equal(*(np.float32(p) if target == "wear" else p for p in (loaded.predict(X), printed)))

    (tmp_path / "theirs").mkdir()
    command("generate", tmp_path / "ours.sapwood", "-o", tmp_path / "theirs" / "fan.c", "--layout", "table")
    assert estimator.generate(tmp_path / "fan.c", layout="table") == "table"
    for name in ("fan.c", "fan.h"):
        assert (tmp_path / name).read_text() == (tmp_path / "theirs" / name).read_text()


def test_a_cpu_takes_its_fastest_layout(satellite, tmp_path):
    X, y = satellite
    forest = sapwood.RandomForestClassifier(20, max_depth=4).fit(X, y)
    assert forest.generate(tmp_path / "soil.h") == "if-else"
    assert forest.generate(tmp_path / "soil.h", cpu="x86-64-v3") == "vector"
    assert forest.verify(X[:10], cpu="host").layout == "vector"


def test_verify_measures_on_cortex_m(satellite):
    X, y = satellite
    result = (
        sapwood.RandomForestClassifier(3, max_depth=4)
        .fit(X, y)
        .verify(X, cpu="cortex-m0", input="uint8", cflags="-O2", mhz=16)
    )
    assert result.instructions_max < result.cycles_max == 16 * result.microseconds_max
    assert (result.cycles_are, result.ram_bytes) == ("estimated", result.stack_bytes)
    assert (result.cpu, result.rows, result.mismatches) == ("cortex-m0", len(X), 0)
    assert 0 < result.instructions_mean <= result.instructions_max < result.flash_bytes * 10


def test_a_budget_holds_and_is_remembered(satellite, tmp_path):
    X, y = (part[::3] for part in satellite)
    search = sapwood.BudgetClassifier("1K", input="uint8", kind="forest", fixed={"criterion": "entropy"})
    search.fit(X, y, groups=np.arange(len(X)) // 10).save(tmp_path / "soil.sapwood")
    result = sapwood.load(tmp_path / "soil.sapwood").verify(X)
    assert result.cpu == "cortex-m4"
    assert result.flash_bytes <= search.flash_bytes_ <= 1024
    assert (search.model_.kind, search.model_.parameters["criterion"]) == ("forest", "entropy")
    assert 0.7 < search.validation_score_ < search.score(X, y)


def test_merged_parts_are_one_run(satellite):
    first, second, whole = (
        sapwood.ExtraTreesClassifier(trees, first_tree=start, random_state=5).fit(*satellite)
        for start, trees in ((0, 2), (2, 3), (0, 5))
    )
    assert sapwood.merge([second, first.model_]).to_bytes() == whole.model_.to_bytes()
    with pytest.raises(sapwood.Error, match="part 0 and part 1 both hold tree 0"):
        sapwood.merge([first, whole])


def test_labels_that_look_like_numbers_stay_text_in_a_pickle():
    model = sapwood.DecisionTreeClassifier().fit([[0], [1]], ["01", "2"]).model_
    assert pickle.loads(pickle.dumps(model)).predict([[0], [1]]).tolist() == ["01", "2"]


@pytest.mark.parametrize(
    "labels",
    [
        [-3, 7],
        [False, True],
        ["1_2", "2_3"],
        ["01", "1"],
        ["01", "02"],
        ["1", "2"],
        ["1.10", "1.2"],
        ["False", "True"],
        ["1", "nan"],
        ["", "é"],
    ],
)
@pytest.mark.filterwarnings("ignore:.*is taken as a class")
def test_labels_come_back_from_a_file(labels):
    data = sapwood.DecisionTreeClassifier().fit([[0], [1]], labels).model_.to_bytes()
    assert repr(sapwood.Model.from_bytes(data).predict([[0], [1]]).tolist()) == repr(labels)


def test_the_commands_padded_labels_stay_text(tmp_path):
    (tmp_path / "zones.csv").write_text("x,zone\n5,01\n3,02\n")
    command("train", tmp_path / "zones.csv", "--target=zone", "--task=classify", "-o", tmp_path / "zones.sapwood")
    assert sapwood.load(tmp_path / "zones.sapwood").classes.tolist() == ["01", "02"]


def test_mistakes_are_named_and_lose_nothing(mixed, tmp_path):
    X, y = mixed
    model = sapwood.DecisionTreeRegressor(max_depth=3).fit(X, y).model_
    model.generate(header := tmp_path / "wear.h")
    old = header.read_text()
    (damaged := tmp_path / "damaged.sapwood").write_bytes(model.to_bytes()[:-8])
    for mistake, message in [
        (lambda: model.predict(X.drop(columns="mode")), "such as 'mode'"),
        (lambda: model.predict(np.zeros((2, 3))), "X has 3 features, but the model takes 4"),
        (lambda: model.predict_proba(X), "gives no probabilities"),
        (lambda: model.generate(header, input="uint8"), "cannot hold column 'speed'"),
        (lambda: model.generate(tmp_path / "wear.txt"), r"end the output's name in \.h"),
        (lambda: model.verify(X, cpu="m4"), "cortex-m4"),
        (lambda: model.save(tmp_path / "absent" / "wear.sapwood"), "No such file"),
        (lambda: sapwood.load(damaged), "damaged.sapwood: the model is cut short"),
    ]:
        with pytest.raises(sapwood.Error, match=message):
            mistake()
    assert header.read_text() == old


def test_the_stub_and_the_version_match_the_extension():
    def declared(body):
        names = {node.name if hasattr(node, "name") else getattr(node, "target", ast.Name("_")).id for node in body}
        return public(names)

    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse((ROOT / "python" / "sapwood" / "_core.pyi").read_text()).body
    assert declared(stub) == public(vars(sapwood._core))
    for node in stub:
        if isinstance(node, ast.ClassDef) and not node.bases:
            assert declared(node.body) == public(vars(getattr(sapwood._core, node.name)))
    assert f'\nversion = "{sapwood.__version__}"\n' in (ROOT / "pyproject.toml").read_text()


def test_a_search_is_seeded_by_default():
    assert sapwood.BudgetClassifier().random_state == sapwood.BudgetRegressor().random_state == 0
