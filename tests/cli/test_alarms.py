"""`train --false-alarms` and isolation within a budget, judged on new rows from the same source."""

import io

import numpy as np
import pandas as pd
import pytest
from the_command import answer, run, sapwood

FAULTS = "train faults.csv --target state --normal ok -o m"
HUMS = "--recording run --window 32 --hop 32 -o m"


def faults(seed, rows):
    """The classes overlap so much that the most probable one is a false alarm for over 10% of the normal rows."""
    draw = np.random.default_rng(seed)
    state = draw.choice(["cold", "hot", "ok"], rows, p=[0.2, 0.3, 0.5])
    x = draw.normal(size=(rows, 3)) + 2 * np.c_[state == "hot", state == "cold", np.zeros(rows)]
    return pd.DataFrame((10 * x).round(), columns=list("abc")).assign(state=state)


def hums(seed, runs):
    """Every third recording rattles: it is as loud as the others, but at half their period."""
    draw = np.random.default_rng(seed)
    states = ["rattle" if run % 3 == 2 else "ok" for run in range(runs)]
    waves = [np.sin(np.arange(320) * (1.2 if state == "rattle" else 0.6) + draw.uniform(0, 7)) for state in states]
    return pd.concat(
        pd.DataFrame({"x": (100 * wave + draw.normal(0, 30, 320)).round(), "state": state, "run": run})
        for run, (wave, state) in enumerate(zip(waves, states, strict=True))
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("alarms")
    tables = {"faults": faults(0, 2400), "new": faults(1, 8000), "hums": hums(0, 60), "new_hums": hums(1, 150)}
    tables["two"] = tables["faults"].query("state != 'cold'")
    tables["new_two"] = tables["new"].query("state != 'cold'")
    tables["normal"] = tables["faults"].query("state == 'ok'").drop(columns="state")
    tables["normal_hums"] = tables["hums"].query("state == 'ok'").drop(columns="state")
    for name, table in tables.items():
        table.to_csv(path / f"{name}.csv", index=False)
    return path


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def alarms_on(table, normal="ok"):
    """The parts of its normal rows, and of its others, that the model `m` does not call normal."""
    raised = pd.read_csv(io.StringIO(sapwood(f"predict m {table}"))).iloc[:, 0] != normal
    is_normal = pd.read_csv(table)["state"] == "ok"
    return raised[is_normal].mean(), raised[~is_normal].mean()


@pytest.mark.parametrize("table", ["faults", "two"])
@pytest.mark.parametrize(
    "model",
    [
        "tree",
        "tree --max-leaf-nodes 30",
        "forest --n-estimators 30",
        "extra-trees --n-estimators 30 --voting hard",
        "boost --n-estimators 30",
        "boost --n-iter-no-change 2 --learning-rate 0.5",
        "adaboost --max-depth 2 --n-estimators 20",
    ],
)
def test_the_rate_and_the_recall_hold_on_new_rows(table, model):
    said = answer(f"train {table}.csv --target state --normal ok --false-alarms 4% --model {model} -o m")
    false_alarms, recall = alarms_on("new.csv" if table == "faults" else "new_two.csv")
    assert 0.01 < false_alarms < 0.06  # votes tie, so the next step may be well below 4%
    assert false_alarms == pytest.approx(said["false_alarms"], abs=0.02)
    assert said["false_alarms"] <= said["false_alarms_allowed"] == 0.04
    assert recall == pytest.approx(said["recall"], abs=0.08)
    assert recall > 0.25


@pytest.mark.parametrize("budget", ["--flash 500 --input int8", "--flash 900 --model boost --max-instructions 900"])
def test_a_budget_covers_the_threshold_and_all_commands_agree(budget):
    said = answer(f"{FAULTS} --false-alarms 0.04 {budget}")
    false_alarms, recall = alarms_on("new.csv")
    assert 0.02 < false_alarms < 0.06
    assert recall > 0.45
    assert said["validation_metric"] == "recall"
    scores = answer("eval m new.csv")
    assert (scores["false_alarms"], scores["recall"]) == pytest.approx((false_alarms, recall))
    verified = answer("verify m faults.csv")
    assert verified["mismatches"] == 0
    assert verified["flash_bytes"] <= said["flash_bytes"] <= int(budget.split()[1])
    assert answer("inspect m")["normal"] == "ok"
    for command in ("inspect m", "report m -o -"):
        assert "set for 4% of false alarms" in sapwood(command)


def test_validation_rows_set_the_threshold_exactly():
    said = answer(f"{FAULTS} --false-alarms 0.04 --model boost --n-estimators 30 --validation new.csv")
    assert (said["false_alarms"], said["recall"]) == pytest.approx(alarms_on("new.csv"))
    assert 0.038 < said["false_alarms"] <= 0.04


def test_copies_of_a_row_are_held_out_with_their_group():
    pd.concat([faults(0, 800).reset_index(names="site")] * 3).to_csv("copies.csv", index=False)
    train = "train copies.csv --target state --normal ok --false-alarms 4% --n-estimators 30 -o m"
    sapwood(f"{train} --ignore site")
    assert alarms_on("new.csv")[0] > 0.1
    sapwood(f"{train} --group site")
    assert alarms_on("new.csv")[0] < 0.07


def test_threads_change_nothing():
    for train in (f"{FAULTS} --model tree", "train normal.csv --model isolation --flash 400 -o m"):
        files = set()
        for threads in (1, 3):
            sapwood(f"{train} --false-alarms 5% --threads {threads}")
            files.add(sapwood("inspect m --json"))
        assert len(files) == 1


@pytest.mark.parametrize("options", ["", "--leaf-bits 4", "--flash 700", "--flash 1500 --layout if-else --cpu host"])
def test_isolation_keeps_to_the_rate(options):
    said = answer(f"train normal.csv --model isolation --false-alarms 5% {options} -o m")
    false_alarms, recall = alarms_on("new.csv", normal=1)
    assert 0.03 < false_alarms < 0.07
    assert recall > 0.22
    assert "recall" not in said
    assert "threshold for alarms" in run("merge m m -o both").stderr
    if "flash" in options:
        verified = answer("verify m normal.csv")
        assert verified["mismatches"] == 0
        assert verified["flash_bytes"] <= int(options.split()[1])


def test_a_budget_finds_a_broken_relation_an_unknown_category_and_a_moved_constant():
    draw = np.random.default_rng(0)
    x = draw.uniform(0, 100, 1500).round()
    rows = pd.DataFrame({"x": x, "y": x + draw.integers(-3, 4, 1500), "mode": draw.choice(["a", "b"], 1500), "k": 7})
    rows.to_csv("line.csv", index=False)
    said = answer("train line.csv --model isolation --flash 1K -o m")
    assert any("allows 1%" in note for note in said["notes"])
    odd = pd.DataFrame([[50, 50, "a", 7], [20, 80, "a", 7], [50, 50, "z", 7], [50, 50, "a", 9]], columns=rows.columns)
    odd.to_csv("odd.csv", index=False)
    assert sapwood("predict m odd.csv").split()[1:] == ["1", "-1", "-1", "-1"]


@pytest.mark.parametrize("kind", ["float", "int16"])
def test_a_budget_finds_any_one_feature_far_out_of_range(kind):
    draw = np.random.default_rng(0)
    rows = pd.DataFrame((100 + 10 * draw.normal(size=(600, 1)) + draw.normal(size=(600, 20))).round()).add_prefix("x")
    rows.to_csv("wide.csv", index=False)
    train = f"train wide.csv --model isolation --false-alarms 5% --input {kind} --n-estimators 6 -o m"
    said = answer(f"{train} --flash 900")
    assert (said["notes"], said["trees"]) == ([], 6)
    readings = [0, 1000, -30000] + ([np.nan] if kind == "float" else [])
    odd = pd.concat(rows.head(3).assign(**{name: value}) for name in rows for value in readings)
    odd.to_csv("odd.csv", index=False)
    assert set(sapwood("predict m odd.csv").split()[1:]) == {"-1"}
    verified = answer("verify m odd.csv")
    assert (verified["mismatches"], verified["flash_bytes"] <= 900) == (0, True)
    assert any("no room to check" in note for note in answer(f"{train} --flash 330")["notes"])


def test_a_budget_finds_any_one_channel_stuck_or_far_out():
    draw = np.random.default_rng(0)
    loudness = np.repeat(draw.uniform(2, 60, 30), 160)[:, None]
    samples = pd.DataFrame((500 + loudness * draw.normal(size=(4800, 3))).round(), columns=list("xyz"))
    samples["run"] = np.arange(4800) // 160
    samples.to_csv("axes.csv", index=False)
    sapwood(f"train axes.csv --model isolation --flash 2K --false-alarms 5% {HUMS}")
    changes = [{name: value} for name in "xyz" for value in (500, 0, samples[name] + 5000)]
    pd.concat(samples.assign(**change, run=samples["run"] + 30 * n) for n, change in enumerate(changes)).to_csv(
        "odd.csv", index=False
    )
    assert set(pd.read_csv(io.StringIO(sapwood("predict m odd.csv")))["inlier"]) == {-1}


@pytest.mark.parametrize(
    ("train", "limit"),
    [
        (f"{FAULTS} --false-alarms 1% --model boost --flash", 20),
        (f"train normal_hums.csv --model isolation {HUMS} --flash", 20),
        # In these a stump fits, but its surest leaf holds too many normal rows.
        (f"{FAULTS} --false-alarms 1% --model tree --input int8 --flash", 260),
        (f"{FAULTS} --false-alarms 1% --model tree --input int8 --flash 1K --max-instructions", 130),
    ],
)
def test_the_budget_that_a_refusal_names_works(train, limit):
    named = run(f"{train} {limit}").stderr.split("a budget that would work is ")[1].split()[0]
    assert answer(f"{train} {named}")["flash_bytes" if train.endswith("flash") else "instructions_max"] <= int(named)


def test_a_named_metric_is_scored_with_the_threshold():
    said = answer(f"{FAULTS} --false-alarms 2% --flash 500 --model boost --metric accuracy --validation new.csv")
    assert said["validation_score"] == pytest.approx(answer("eval m new.csv")["accuracy"])


@pytest.mark.parametrize(
    "train",
    [
        "hums.csv --target state --normal ok --model boost --n-estimators 20",
        "hums.csv --target state --normal ok --model boost --flash 1500",
        "normal_hums.csv --model isolation",
        "normal_hums.csv --model isolation --flash 1800 --ram 700 --max-instructions 6000",
    ],
)
def test_windows(train):
    sapwood(f"train {train} {HUMS} --false-alarms 5%")
    scores = answer("eval m new_hums.csv --target state --normal ok")
    assert scores["false_alarms"] < 0.09
    assert scores["recall"] > 0.8
    if "--ram" in train:
        assert scores["false_alarms"] > 0.015
        verified = answer("verify m normal_hums.csv")
        assert verified["mismatches"] == 0
        assert verified["flash_bytes"] <= 1800
        assert verified["ram_bytes"] <= 700
        assert verified["instructions_max"] <= 6000


def test_an_unsure_rate_gets_a_note():
    notes = answer(f"{FAULTS} --false-alarms 0.2% --model boost --n-estimators 20")["notes"]
    assert any("too few to pin down 0.2%" in note and "2500" in note for note in notes)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (f"{FAULTS} --false-alarms 0.0001", 1, "needs at least 10000, and there are 1"),
        (f"{FAULTS} --false-alarms 0.0001 --flash 1K", 1, "needs at least 10000"),
        ("train normal.csv --model isolation --flash 1K --false-alarms 0.01% -o m", 1, "needs at least 10000"),
        (f"train normal_hums.csv --model isolation {HUMS} --false-alarms 0.1%", 1, "1000, and there are 400"),
        (f"{FAULTS} --false-alarms 1% --model tree --voting hard", 1, "more trees or soft votes"),
        (f"{FAULTS} --false-alarms 5", 2, "between 0 and 1"),
        (f"{FAULTS} --false-alarms few", 2, "like 0.01 or 1%"),
        (f"{FAULTS} --false-alarms 1% --task regress", 2, "for a classifier"),
        (FAULTS, 2, "goes with --false-alarms"),
        ("train faults.csv --target state --false-alarms 1% -o m", 2, "needs --normal"),
        ("train faults.csv --target state --false-alarms 1% --normal OK -o m", 1, "the classes are cold, hot, ok"),
        ("train normal.csv --model isolation --false-alarms 1% --normal ok -o m", 2, "all of its training rows"),
        ("train normal.csv --model isolation --false-alarms 1% --contamination 0.1 -o m", 2, "give one"),
        ("train normal.csv --model isolation --flash 1K --max-samples 9 -o m", 2, "max_samples does not apply"),
        ("train normal.csv --model isolation --flash 20 -o m", 1, "a budget that would work"),
    ],
)
def test_refusals(command, status, message):
    result = run(command)
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr


def test_a_tight_budget_with_confidence_finds_a_rare_fault(folder):
    """Only a tree of four splits isolates it, and it fits only if its leaves are graded."""
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 100, (4000, 2)), columns=["a", "b"])
    in_box = table.a.between(40, 55) & table.b.between(20, 35)
    table["state"] = np.where(in_box & (table.index % 20 != 0), "fault", "ok")
    table.to_csv(folder / "box.csv", index=False)
    trained = answer("train box.csv --target state --normal ok --false-alarms 0.5% --flash 465 --confidence -o m")
    assert trained["recall"] > 0.9
