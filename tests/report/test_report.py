"""Writes reports of many models, lays them out in Chromium, and checks what the pages show."""

import csv
import html
import json
import math
import os
import random
import re
import shutil
import struct
import subprocess
from collections import Counter
from pathlib import Path

import pytest

# At the second, two charts still stand side by side.
DESKTOP, TABLET, PHONE = "1200", "830", "360"
HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</style></title></svg><!--",
    "&lt; {0} %s 'a'",
    "{{title}} {{> page.html}}",
    "\u202eright to left",
    "温度" * 100,
    "W" * 300 + '" onclick="1',
]
FEW = "--n-estimators 4"
# A page's name, with its table, the options of `train`, and the sections that come before the usual ones.
CASES = {
    "forest": ("mixed", f"--target state --ignore count {FEW} --max-depth 3", "confusion decisions stages"),
    "extra-trees": ("mixed", f"--target state --model extra-trees {FEW}", "confusion decisions stages"),
    "boost": ("mixed", f"--target state --model boost {FEW}", "confusion decisions stages"),
    "adaboost": ("mixed", f"--target load --model adaboost {FEW}", "residuals stages"),
    "outputs": ("mixed", f"--target load --target speed {FEW} --max-depth 3", "residuals stages"),
    "categories": ("mixed", "--target mode --model tree", "confusion decisions"),
    "leaf": ("mixed", "--target state --model tree --min-samples-split 1000", "confusion decisions"),
    "isolation": ("mixed", f"--model isolation {FEW}", "anomalies"),
    "embedding": ("mixed", f"--model embedding {FEW}", "columns"),
    "wide": ("wide", f"--target letter {FEW} --max-depth 5", "confusion decisions stages"),
    "classes": ("classes", "--target label --model tree --max-depth 5", "confusion decisions"),
    "hostile": ("hostile", f"--target <b>label {FEW}", "confusion decisions stages"),
    "constant": ("extremes", f"--target constant --feature x --task regress {FEW}", "residuals stages"),
    "offset": ("extremes", f"--target offset --feature x --ignore constant --task regress {FEW}", "residuals stages"),
    "long": ("long", f"--target y --task regress {FEW} --max-depth 3", "residuals stages"),
    "windows": ("samples", f"--target state --ignore level --window 16 {FEW}", "recording confusion decisions stages"),
    "levels": ("samples", "--target level --task regress --window 16 --model tree", "recording residuals"),
    "odd-windows": ("samples", f"--model isolation --window 16 {FEW}", "recording anomalies"),
    "rare": ("rare", "--target state --ignore side --model tree --flash 512", "tradeoff confusion decisions"),
    "loss": ("rare", "--target side --model tree --flash 300 --metric log_loss", "tradeoff confusion decisions"),
    # The chosen one is at the top of its chart, and at the budget's line.
    "corner": ("ramp", "--target y --feature x --task regress --model tree --flash 400", "tradeoff residuals"),
    "hard": ("mixed", f"--target state --voting hard {FEW} --max-depth 2", "confusion decisions stages"),
    "outliers": ("rare", f"--model isolation --ignore state --ignore side {FEW} --contamination 0.5", "anomalies"),
    "budget": ("mixed", "--target state --model tree --flash 1K --cpu cortex-m4", "tradeoff confusion decisions"),
}


def tables():
    """Each is a header and its rows."""
    draw = random.Random(0)

    def mixed(_):
        speed, mode = draw.random(), draw.randrange(12)
        state = ["idle", "busy", "hot"][min(int(2 * speed + draw.random()), 2)]
        return [speed, f"mode {mode}", f"gear {mode // 2}", speed * 50 + mode + draw.random(), state, draw.randrange(4)]

    def hostile(i):
        return [*(draw.choice(HOSTILE) for _ in HOSTILE), HOSTILE[i % len(HOSTILE)]]

    def table(header, rows, row):
        return [header, *map(row, range(rows))]

    return {
        "mixed": table(["speed", "mode", "gear", "load", "state", "count"], 200, mixed),
        "wide": table(
            [*(f"pixel{i}" for i in range(784)), "letter"],
            104,
            lambda i: [*draw.choices(range(9), k=784), chr(65 + i % 26)],
        ),
        "classes": table(["x", "label"], 400, lambda i: [i % 80, f"a long class name {i % 80}"]),
        "hostile": table([*HOSTILE, "<b>label"], 140, hostile),
        "extremes": table(["x", "constant", "offset"], 50, lambda i: [i, 7, 1.7e9 + i / 100]),
        "samples": table(
            ["ms", HOSTILE[0], "y", "state", "level"],
            480,
            lambda i: [10 * i, draw.gauss(0, 1 + i // 160), draw.random(), HOSTILE[i // 160 + 5], i // 160],
        ),
        "rare": table(
            ["x", "side", "state"],
            3000,
            lambda i: [i % 500, "left" if i % 7 + i % 500 < 250 else "right", "ok" if i % 500 and i != 7 else "fault"],
        ),
        "ramp": table(["x", "y"], 500, lambda i: [i, i]),
        "long": table(["x", "y"], 50_000, lambda i: [i % 1000, i % 1000 + i % 7]),
    }


def sapwood(folder, command, status=0):
    run = subprocess.run([os.environ["SAPWOOD"], *command.split()], cwd=folder, capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    return run.stderr if status else run.stdout


def without_sections(model):
    (core_bytes,) = struct.unpack_from("<I", model, 8)
    return model[:16] + bytes(8) + model[24 : 24 + core_bytes]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name, rows in tables().items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    for name, (table, options, _) in CASES.items():
        sapwood(folder, f"train {table}.csv {options} -o {name}.sapwood")
        sapwood(folder, f"report {name}.sapwood {table}.csv -o {name}.html")
    (folder / "<i>.sapwood").write_bytes(without_sections((folder / "categories.sapwood").read_bytes()))
    sapwood(folder, "report <i>.sapwood -o bare.html")
    sapwood(
        folder, "train extremes.csv --target x --loss huber --model boost --flash 500 --cpu cortex-m4 -o d2.sapwood"
    )
    sapwood(folder, "report d2.sapwood -o d2.html")
    sapwood(folder, "report outliers.sapwood rare.csv --target state --normal ok -o labelled.html")
    sapwood(folder, "report rare.sapwood -o untried.html")
    (folder / "new.csv").write_text((folder / "mixed.csv").read_text().replace("hot", "<u>new"))
    sapwood(folder, f"report forest.sapwood {folder}/new.csv --weight count -o weighted.html")
    return folder


@pytest.fixture(scope="module")
def layouts(folder):
    """What read_pages.js finds, by page and width."""
    browser = shutil.which("chromium")
    if browser is None or browser.startswith("/snap/"):
        pytest.skip("Chromium is missing, or is a snap, which cannot read the test's files")
    pages = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.html")}
    (folder / "pages.js").write_text(f"const pages = {json.dumps(pages)}, widths = [{DESKTOP}, {TABLET}, {PHONE}];")
    shutil.copy(Path(__file__).with_name("read_pages.js"), folder)
    (folder / "frames.htm").write_text('<body><script src="pages.js"></script><script src="read_pages.js"></script>')
    # Chromium's sandbox does not start for root, as in a container.
    flags = "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-proxy-server --dump-dom"
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [browser, *flags.split(), offline, f"--user-data-dir={folder}/profile", (folder / "frames.htm").as_uri()]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    body = re.search(r"<body>(\{.*\})</body>", run.stdout, re.DOTALL)
    assert body, run.stderr
    return json.loads(html.unescape(body[1]))


@pytest.fixture(scope="module")
def pages(layouts):
    return {name: widths[DESKTOP] for name, widths in layouts.items()}


def value(text):
    return float(re.sub("[,%±]", "", text).replace("\N{MINUS SIGN}", "-") or 0)


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def outcomes(folder, model, table, target):
    """The table's rows, each with its prediction."""
    predicted = rows_of(sapwood(folder, f"predict {model}.sapwood {table}.csv"))
    return zip(rows_of((folder / f"{table}.csv").read_text()), (row[target] for row in predicted), strict=True)


def test_each_kind_has_its_sections(pages):
    for name, (_, _, sections) in CASES.items():
        assert pages[name]["sections"] == [*sections.split(), "features", "tree", "details"], name
    assert pages["bare"]["sections"] == ["features", "tree", "details"]


def test_nothing_overflows_or_collides(layouts):
    faults = {
        (name, width): (page["overflow"], page["unreadable"])
        for name, widths in layouts.items()
        for width, page in widths.items()
        if page["overflow"] > 0 or page["unreadable"]
    }
    assert not faults


def test_pages_are_self_contained_and_names_stay_text(pages):
    for name, page in pages.items():
        assert not {"script", "img", "link", "u"} & set(page["tags"]), name
        assert not [found for found in page["attributes"] if re.match("on|src|href", found)], name
        assert not re.search(r"\b(nan|inf)\b", page["text"]), name
    assert {*HOSTILE, "<b>label"} <= set(pages["hostile"]["names"])
    assert "<i>.sapwood" in pages["bare"]["names"]


def test_no_template_leaves_a_value_unescaped():
    templates = list((Path(__file__).parents[2] / "host/report/templates").glob("*.html"))
    assert templates
    assert not [path.name for path in templates if re.search(r"\{\{\s*[{&=]", path.read_text(encoding="utf-8"))]


def test_control_characters_are_shown_as_pictures(folder):
    shutil.copy(folder / "leaf.sapwood", folder / "bell\a.sapwood")
    assert "<title>bell\N{SYMBOL FOR BELL}.sapwood" in sapwood(folder, "report bell\a.sapwood -o -")


def test_the_confusion_matrix_counts_the_predictions(folder, pages):
    counts = Counter((row["letter"], label) for row, label in outcomes(folder, "wide", "wide", "letter"))
    matrix = pages["wide"]["confusion"]
    letters = [row[0] for row in matrix]
    assert len(letters) == 26
    for actual, *cells, recall, precision in matrix:
        assert [value(cell) for cell in cells] == [counts[actual, label] for label in letters]
        assert value(recall) == 100 * counts[actual, actual] / 4
        if called := sum(counts[other, actual] for other in letters):
            assert value(precision) == pytest.approx(100 * counts[actual, actual] / called, abs=0.051)


def test_no_row_is_lost_among_many_classes_or_unknown_labels(folder, pages):
    def totals(name):
        return {row[0]: sum(map(value, row[1:-2])) for row in pages[name]["confusion"]}

    assert Counter(totals("classes").values()) == {5: 30, 250: 1}
    weights = Counter()
    for row in rows_of((folder / "new.csv").read_text()):
        weights[row["state"].replace("<u>new", "(unknown)")] += int(row["count"])
    assert totals("weighted") == {"hot": 0, **weights}
    assert "<u>new" in pages["weighted"]["text"]
    assert str(folder) not in (folder / "weighted.html").read_text(encoding="utf-8")


def test_residuals_are_those_of_the_predictions(folder, pages):
    assert [row[0] for row in pages["outputs"]["residuals"]] == ["load", "speed"]
    for target, *cells in pages["outputs"]["residuals"]:
        errors = [float(found) - float(row[target]) for row, found in outcomes(folder, "outputs", "mixed", target)]
        sizes = sorted(map(abs, errors))
        rmse, mae, bias, within, worst = map(value, cells)
        expected = [math.hypot(*errors) / math.sqrt(200), sum(sizes) / 200, sum(errors) / 200, sizes[-1]]
        assert [rmse, mae, bias, worst] == pytest.approx(expected, rel=5e-3)
        assert sizes[189] * 0.999 <= within <= sizes[190] * 1.001


def test_a_recording_is_drawn_with_its_labels_and_features_have_costs(folder, pages):
    predicted = [row["state"] for row in rows_of(sapwood(folder, "predict windows.sapwood samples.csv"))]
    lanes = pages["windows"]["lanes"]
    assert [lane["label"] for lane in lanes] == sorted(HOSTILE[5:])
    # 59 windows, of which those across a change are ties, and go to the first class.
    assert [lane["actual"] for lane in lanes] == [20, 20, 19]
    assert {lane["label"]: lane["hit"] + lane["miss"] for lane in lanes} == Counter(predicted)
    accuracy = json.loads(sapwood(folder, "eval windows.sapwood samples.csv --json"))["accuracy"]
    assert sum(lane["hit"] for lane in lanes) == round(59 * accuracy)
    assert max(value(row[5]) for row in pages["windows"]["features"]) >= 16


def test_scores_and_curves_agree_with_eval(folder, pages):
    scores = json.loads(sapwood(folder, "eval boost.sapwood mixed.csv --json"))
    loss, accuracy = pages["boost"]["stage_ends"]
    assert accuracy == pages["boost"]["tiles"]["Accuracy"] == f"{scores['accuracy']:.1%}"
    assert value(loss) == pytest.approx(scores["log_loss"], rel=1e-3)
    rmse = json.loads(sapwood(folder, "eval long.sapwood long.csv --json"))["rmse"]
    assert "20,000 rows" in pages["long"]["text"]
    assert value(pages["long"]["stage_ends"][0]) == pytest.approx(rmse, rel=0.02)
    assert (folder / "long.html").stat().st_size < 60_000


def test_features_and_tree_agree_with_inspect(folder, pages):
    model = json.loads(sapwood(folder, "inspect wide.sapwood --json"))
    importances = dict(zip(model["features"], model["feature_importances"], strict=True))
    shown = {row[0]: value(row[2]) / 100 for row in pages["wide"]["features"]}
    assert shown == pytest.approx({name: share for name, share in importances.items() if share > 0}, abs=6e-4)
    assert list(shown.values()) == sorted(shown.values(), reverse=True)
    assert set(importances) <= set(pages["wide"]["names"])

    tree = model["trees"][0]
    questions = [f"pixel{f} ≤\xa0{t:g}" for f, t in zip(tree["feature"], tree["threshold"], strict=True)]
    assert pages["wide"]["nodes"][0] == questions[0]
    assert any(re.match(r"gear is (in \{)?gear \d", node) for node in pages["categories"]["nodes"])
    assert len(pages["leaf"]["nodes"]) == 1


def test_the_chosen_candidate_is_marked_within_the_budget(layouts):
    for page in layouts["budget"].values():
        (chosen,), (budget,) = page["chosen"], page["limit"]
        assert chosen["text"].startswith(page["tiles"]["Accuracy, validation"])
        assert chosen["x"] <= budget["x"]
        from_the_top = [value(dot["text"].split()[0]) for dot in sorted(page["dots"], key=lambda dot: dot["y"])]
        assert from_the_top == sorted(from_the_top, reverse=True)
        assert from_the_top[0] > from_the_top[-1]


def test_the_headline_has_its_baseline_and_estimates_are_called_so(pages):
    assert pages["rare"]["tiles"]["Accuracy"] == "99.97%"
    assert pages["rare"]["tiles"]["Baseline"] == pages["untried"]["tiles"]["Baseline"] == "99.8%"
    assert {"RAM, estimated", "Cycles, estimated"} <= pages["rare"]["tiles"].keys()
    assert {"RAM, at most", "Cycles, estimated"} <= pages["windows"]["tiles"].keys()
    assert "Baseline RMSE" in pages["outputs"]["tiles"]


def test_the_estimates_are_near_what_verify_finds(folder, pages):
    tiles, found = pages["budget"]["tiles"], json.loads(sapwood(folder, "verify budget.sapwood mixed.csv --json"))
    assert abs(value(tiles["RAM, estimated"].split()[0]) - found["ram_bytes"]) <= 40
    assert found["cycles_max"] <= value(tiles["Cycles, estimated"]) <= 3 * found["cycles_max"]


def test_the_stack_is_not_underestimated(folder):
    sapwood(folder, f"train wide.csv --target letter {FEW} --max-depth 8 -o deep.sapwood")
    found = json.loads(sapwood(folder, "verify deep.sapwood wide.csv --cpu cortex-m4 --layout table --json"))
    (estimate,) = re.findall(r"RAM, estimated</span><b>(\d+) B", sapwood(folder, "report deep.sapwood -o -"))
    assert found["ram_bytes"] <= int(estimate) <= found["ram_bytes"] + 40


def test_the_page_claims_only_what_holds_for_the_model(folder, pages):
    sapwood(folder, "train mixed.csv --target load --model tree --flash 600 --layout if-else -o if.sapwood")
    branches = sapwood(folder, "report if.sapwood -o -")
    assert ", estimated<" not in branches
    assert "RAM and cycles</span><b>not known" in branches
    sapwood(folder, "train mixed.csv --model isolation --flash 600 --false-alarms 5% -o boosted.sapwood")
    assert "drawn at random" not in sapwood(folder, "report boosted.sapwood -o -")
    assert "drawn at random" in pages["isolation"]["text"]
    assert "--layout table" in pages["forest"]["text"]
    assert "--layout table" not in pages["budget"]["text"]


@pytest.mark.parametrize("error", [3, 250_000, 2_500_000, 0.000025])
def test_a_phone_shows_two_labels_of_every_axis(tmp_path, error):
    (tmp_path / "t.csv").write_text("x,y\n" + f"1,{error}\n1,{-error}\n" * 10)
    sapwood(tmp_path, "train t.csv --target y --task regress --model tree -o m")
    charts = sapwood(tmp_path, "report m t.csv -o -").split("<figure>")[1:]
    assert min(len(re.findall(r'<text x="[\d.]+%" y="100%"', chart)) for chart in charts) >= 2


def test_the_curve_suits_the_balance_and_marks_the_model(folder, pages):
    assert "Precision: the share of alarms that are right" in pages["rare"]["captions"]
    assert pages["rare"]["operating"] == ["the model: 85.7%, 100%"]
    assert "Found (ROC curve)" in pages["loss"]["captions"]
    assert "Precision: the share of answers that are right" in pages["wide"]["captions"]
    scores = json.loads(sapwood(folder, "eval outliers.sapwood rare.csv --target state --normal ok --json"))
    assert value(pages["labelled"]["tiles"]["AUC"]) == pytest.approx(scores["auc"], abs=1e-4)
    assert value(pages["labelled"]["tiles"]["False alarms"]) == pytest.approx(100 * scores["false_alarms"], abs=0.051)
    assert len(pages["labelled"]["operating"]) == 1


def test_calibration_accounts_for_every_answer(pages):
    bins = [[value(word) for word in re.findall(r"[\d.,]+(?=%| case)", dot)] for dot in pages["boost"]["calibration"]]
    assert sum(rows for _, _, rows in bins) == 200
    accuracy = sum(right * rows for _, right, rows in bins) / 200
    assert accuracy == pytest.approx(value(pages["boost"]["tiles"]["Accuracy"]), abs=0.1)
    assert pages["rare"]["calibration"][-1].endswith("100% found, in 6 cases")


def test_a_hard_vote_claims_no_share(folder, pages):
    assert not [node for node in pages["hard"]["nodes"] if "%" in node]
    assert "%" not in sapwood(folder, "inspect hard.sapwood --dot 0")
    assert "%" in sapwood(folder, "inspect forest.sapwood --dot 0")


def test_the_search_score_goes_by_its_own_name(pages):
    assert "D² against flash" in pages["d2"]["text"]
    assert "R²" not in pages["d2"]["text"]
    assert "Log loss against flash" in pages["loss"]["text"]
    assert value(pages["loss"]["chosen"][0]["text"].split()[0]) < 0.2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("forest.sapwood --tree 4 -o kept", 2, "has 4 trees"),
        ("forest.sapwood --weight count -o kept", 2, "needs DATA"),
        ("forest.sapwood long.csv -o kept", 1, "speed"),
        ("forest.sapwood kept -o kept", 2, "would be overwritten"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(folder, arguments, status, cause):
    (folder / "kept").write_text("older")
    assert cause in sapwood(folder, f"report {arguments}", status)
    assert (folder / "kept").read_text() == "older"
