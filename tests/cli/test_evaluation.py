"""`eval` against scikit-learn's metrics, and `train --cv` against training on each part by hand."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from the_command import answer, run, sapwood

FEW = "--n-estimators 5 --max-depth 4"
FAULTS = "faults.csv --target state --ignore level"
HUMS = "--target state --recording run --window 16"


def predictions(arguments):
    return pd.read_csv(io.StringIO(sapwood(f"predict {arguments}")))


def faults(seed, rows=600):
    draw = np.random.default_rng(seed)
    x = draw.normal(size=(rows, 3)).round(2)
    level = x[:, 0] + x[:, 1] / 2 + draw.normal(0, 0.4, rows)
    return pd.DataFrame(x, columns=list("abc")).assign(
        site=draw.choice(["east", "north", "west"], rows), level=level, state=np.where(level > 1.5, "fault", "ok")
    )


def hums(last_gain=40):
    """Three people, each with two recordings of each state. The last one's sensor reads far more."""
    draw = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame({"x": (gain * draw.normal(0, size, 128)).round(3), "state": state, "person": person}).assign(
            run=f"{person}-{state}-{take}"
        )
        for person, gain in [("ann", 1), ("bob", 1.1), ("cy", last_gain)]
        for state, size in [("calm", 1), ("loud", 1.5)]
        for take in range(2)
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faults(0).to_csv("faults.csv", index=False)
    faults(1).to_csv("new.csv", index=False)


@pytest.mark.parametrize("weighted", [False, True])
def test_two_classes_agree_with_scikit_learn(weighted):
    new = faults(1).assign(w=np.arange(600) % 4 if weighted else 1)
    new.to_csv("new.csv", index=False)
    sapwood(f"train {FAULTS} {FEW} -o m")
    found = answer("eval m new.csv --normal ok --group site" + " --weight w" * weighted)
    said = predictions("m new.csv --proba")
    label = predictions("m new.csv").state
    y, w = new.state, {"sample_weight": new.w}
    assert found["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(y, label, **w))
    assert found["f1"] == pytest.approx(metrics.f1_score(y, label, pos_label="fault", **w))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(y == "fault", said.filter(like="fault").squeeze(), **w))
    assert found["baseline_accuracy"] == pytest.approx(np.average(y == "ok", weights=new.w))
    assert found["confusion"] == metrics.confusion_matrix(y, label, **w).tolist()
    precision, recall, *_ = metrics.precision_recall_fscore_support(y, label, **w)
    assert [(c["label"], c["rows"]) for c in found["per_class"]] == sorted(y.value_counts().items())
    assert [c["precision"] for c in found["per_class"]] == pytest.approx(precision)
    assert [c["recall"] for c in found["per_class"]] == pytest.approx(recall)
    assert [found["recall"], found["false_alarms"]] == pytest.approx([recall[0], 1 - recall[1]])
    by_site = {site: np.average((label == y)[part.index], weights=part.w) for site, part in new.groupby("site")}
    assert {group["group"]: group["accuracy"] for group in found["per_group"]} == pytest.approx(by_site)
    assert answer("eval m new.csv" + " --weight w" * weighted)["auc"] == pytest.approx(found["auc"])


def test_a_model_with_an_operating_point_knows_its_normal_class():
    sapwood(f"train {FAULTS} {FEW} --normal ok --false-alarms 0.2 -o m")
    found, is_fault, alarm = (
        answer("eval m new.csv"),
        faults(1).state == "fault",
        predictions("m new.csv").state != "ok",
    )
    assert found["normal"] == "ok"
    assert [found["recall"], found["false_alarms"]] == pytest.approx([alarm[is_fault].mean(), alarm[~is_fault].mean()])


def test_a_label_that_the_model_lacks_is_one_more_class():
    sapwood(f"train faults.csv --target site {FEW} -o m")
    new = faults(1).replace("west", "南")
    new.to_csv("new.csv", index=False)
    found, label = answer("eval m new.csv"), predictions("m new.csv").site
    assert [c["label"] for c in found["per_class"]] == ["east", "north", "west", None]
    assert found["confusion"] == metrics.confusion_matrix(new.site, label).tolist()
    assert found["f1"] == pytest.approx(metrics.f1_score(new.site, label, average="macro"))
    assert "(labels that the model lacks)" in sapwood("eval m new.csv")


@pytest.mark.parametrize(("classes", "name"), [(26, "{}"), (26, "ein sehr großer Fehler {}"), (1200, "温度 {}")])
def test_many_classes_stay_legible(classes, name):
    rows = np.arange(3 * classes)
    pd.DataFrame({"x": rows % classes // 2, "y": [name.format(f"k{i % classes}") for i in rows]}).to_csv(
        "t.csv", index=False
    )
    sapwood("train t.csv --target y --model tree --max-depth 12 -o m")
    lines = sapwood("eval m t.csv").splitlines()
    assert len(lines) < 70
    assert max(map(len, lines)) < 120
    found = answer("eval m t.csv")
    assert len(found["per_class"]) == classes
    assert (found["confusion"] is None) == (classes > 1000)
    assert sum(mistake["rows"] for mistake in found["mistakes"]) == round(len(rows) * (1 - found["accuracy"]))


def test_labels_and_groups_stay_text():
    label, group = "a\nforged\x1b[2J\x7f\x9bz", "b\nforged\x9dz"
    faults(0).replace({"ok": label, "east": group}).to_csv("faults.csv", index=False)
    train = f"train {FAULTS} {FEW} --cv 3 -o m"
    for command in [train, f"{train} --group site", "eval m faults.csv --group site", "inspect m"]:
        text = sapwood(command)
        assert "forged" in text
        assert "\nforged" not in text
        assert text.replace("\n", "").isprintable()
        assert repr(label) in repr(answer(command))
    assert group in [one["group"] for one in answer("eval m faults.csv --group site")["per_group"]]


def test_groups_without_faults_do_not_raise_the_f1_of_a_model_that_finds_none():
    table = faults(0).query("state == 'ok' or site == 'east'")
    table.to_csv("faults.csv", index=False)
    train = f"train {FAULTS} --model tree --min-samples-split 1000 --group site --cv 3 --metric f1 -o m"
    assert answer(train)["cv_scores"] == [0, 0, 0]
    assert "f1 0.0000, with all folds scored as one" in sapwood(train)


def test_the_baseline_of_a_search_for_alarms_is_their_rate():
    train = f"train {FAULTS} --model tree --flash 400 --normal ok --false-alarms 0.2 -o m"
    assert answer(train)["validation_baseline"] == 0.2
    assert "at random at the allowed rate finds 20.0%" in sapwood(train)
    assert "<b>20.0%</b><small>by raising alarms at random" in sapwood("report m -o -")


def test_a_score_that_is_not_perfect_never_looks_it():
    rows = np.arange(60_000)
    pd.DataFrame({"x": rows // 20_000, "y": np.where((rows < 20_000) | (rows == 30_000), "a", "b")}).to_csv(
        "t.csv", index=False
    )
    text = sapwood("train t.csv --target y --model tree --flash 300 --validation t.csv --cv 2 -o m")
    assert "accuracy 0.99998, on" in text
    assert "always saying b gets 66.7%" in text
    assert "99.995%" in sapwood("eval m t.csv")


def test_an_isolation_forest_is_scored_against_labels():
    faults(0).query("state == 'ok'").to_csv("ok.csv", index=False)
    # The column of labels, which has one value, becomes a feature that no tree reads.
    sapwood("train ok.csv --model isolation --n-estimators 10 -o m")
    found = answer("eval m new.csv --target state --normal ok")
    is_fault = faults(1).state == "fault"
    faults(1).assign(state="ok").to_csv("blind.csv", index=False)
    outlier, score = predictions("m blind.csv").iloc[:, 0] == -1, predictions("m blind.csv --scores").iloc[:, -1]
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(is_fault, score))
    assert [found["recall"], found["false_alarms"]] == pytest.approx(
        [outlier[is_fault].mean(), outlier[~is_fault].mean()]
    )
    assert answer("eval m ok.csv --target state --normal ok")["auc"] is None
    assert "nothing has the label 'fine'" in run("eval m new.csv --target state --normal fine").stderr
    assert "--normal" in run("eval m new.csv").stderr


def test_windows_of_an_isolation_forest_are_scored_against_labels():
    samples = hums().query("person != 'cy'")
    samples.to_csv("all.csv", index=False)
    samples.query("state == 'calm'").to_csv("calm.csv", index=False)
    sapwood("train calm.csv --model isolation --recording run --window 16 --n-estimators 20 -o m")
    found = answer("eval m all.csv --target state --normal calm --group person")
    said = predictions("m all.csv")
    outlier, is_loud = said.iloc[:, 0] == -1, said.recording.str.contains("loud")
    assert [found["recall"], found["false_alarms"]] == pytest.approx(
        [outlier[is_loud].mean(), outlier[~is_loud].mean()]
    )
    assert found["auc"] > 0.7
    assert [(group["group"], group["rows"]) for group in found["per_group"]] == [("ann", 60), ("bob", 60)]


@pytest.mark.parametrize(
    ("table", "group", "options", "metric"),
    [
        (faults(0), "site", f"--target state --ignore level {FEW}", "log_loss"),
        (faults(0), "site", "--target level --ignore state --model boost --n-estimators 5", "mae"),
        (faults(0), "site", "--target state --ignore level --model tree --flash 300", "balanced_accuracy"),
        (faults(0), "site", f"--target state --ignore level {FEW} --normal ok --false-alarms 0.1", "f1"),
        (hums(1), "person", f"{HUMS} {FEW} --normal calm --false-alarms 0.2", "balanced_accuracy"),
        (hums(), "person", f"{HUMS} {FEW}", "log_loss"),
        (hums(), "person", f"{HUMS} --model tree --flash 1500", "accuracy"),
    ],
    ids=["forest", "values", "budget", "alarms", "windows-alarms", "windows", "windows-budget"],
)
def test_each_fold_is_scored_by_a_model_that_never_saw_it(table, group, options, metric):
    table.to_csv("all.csv", index=False)
    options += f" --group {group}"
    searched = f" --metric {metric}" * ("--flash" in options)
    found = answer(f"train all.csv {options} --cv 5 --metric {metric} -o with_cv")
    by_hand = {}
    for name, part in table.groupby(group):
        table[table[group] != name].to_csv("rest.csv", index=False)
        part.to_csv("part.csv", index=False)
        sapwood(f"train rest.csv {options}{searched} -o m")
        by_hand[name] = answer("eval m part.csv")[metric]
    assert {one["group"]: one[metric] for one in found["cv_held_out"]["per_group"]} == pytest.approx(by_hand)
    assert sorted(found["cv_scores"]) == pytest.approx(sorted(by_hand.values()))
    assert [found["cv_mean"], found["cv_std"]] == pytest.approx([f(found["cv_scores"]) for f in (np.mean, np.std)])
    assert any("3 folds, not 5" in note for note in found["notes"])
    sapwood(f"train all.csv {options}{searched} -o without")
    assert Path("with_cv").read_bytes() == Path("without").read_bytes()


def test_a_recording_is_never_parted():
    """Each recording is known by its level, and its label is drawn at random."""
    draw = np.random.default_rng(0)
    run_of = np.repeat(np.arange(40), 64)
    state = draw.permutation(np.arange(40) % 2)[run_of]
    pd.DataFrame({"x": 100 * run_of + draw.integers(0, 9, len(run_of)), "run": run_of, "state": state}).to_csv(
        "t.csv", index=False
    )
    found = answer(f"train t.csv {HUMS} --task classify --model tree --cv 4 -o m")
    assert answer("eval m t.csv")["accuracy"] == 1
    assert len(found["cv_scores"]) == 4
    assert found["cv_held_out"]["rows"] == found["rows"]
    assert found["cv_mean"] < 0.75


def test_the_text_names_folds_groups_and_the_baseline():
    text = sapwood(f"train {FAULTS} {FEW} --cv 3 --group site -o m")
    assert all(words in text for words in ["3 folds of whole groups", "always saying ok", "  north\n", "deviation"])
    found = answer("train faults.csv --model isolation --n-estimators 10 --contamination 0.1 --cv 3 -o m")
    assert found["cv_metric"] == "false_alarms"
    assert 0.05 < found["cv_mean"] < 0.2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"{FAULTS} --cv 1", "--cv"),
        (f"{FAULTS} --cv 1001", "1000"),
        (f"{FAULTS} --cv 3 --metric r2", "r2"),
        (f"{FAULTS} --metric f1", "--cv"),
        (f"{FAULTS} --cv 3 --continue earlier", "--continue"),
        ("faults.csv --model embedding --cv 3", "embedding"),
        ("one.csv --target state --group site --cv 3", "two groups"),
    ],
)
def test_bad_requests_are_named_and_write_nothing(options, cause):
    faults(0).assign(site="east").to_csv("one.csv", index=False)
    sapwood(f"train {FAULTS} {FEW} -o earlier")
    result = run(f"train {options} -o m")
    assert result.returncode in (1, 2)
    assert cause in result.stderr
    assert not Path("m").exists()
