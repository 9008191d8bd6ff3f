"""The pages on the model file are enough to read one: a reader that follows them gives the package's answers."""

import json
import re
import struct
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from manual_page import ROOT
from model_reader import LINKS, Reader, optional_sections

import sapwood

TRAINING = [
    "--target state",
    "--target state --model adaboost",
    "--target state --model boost",
    "--target hot --model boost --loss exponential",
    "--target hot --false-alarms 0.2 --normal no",
    "--target load --model adaboost",
    "--target load --model boost --loss poisson",
    "--model isolation",
    "--model embedding",
]


def fresh_files(page):
    random = np.random.default_rng(0)
    lines = ["speed,mode,state,hot,load"]
    for _ in range(200):
        speed, mode, noise = random.uniform(0, 50), random.integers(4), random.normal()
        load = abs(speed / 10 + mode % 2 + noise)
        cells = ["" if noise > 1.5 else speed, f"m{mode}", "abc"[min(int(load / 2), 2)], "yes" if load > 3 else "no"]
        lines.append(",".join(map(str, [*cells, load])))
    Path("rows.csv").write_text("\n".join(lines) + "\n")
    for options in TRAINING:
        ignored = " ".join(f"--ignore {name}" for name in ("state", "hot", "load") if name not in options.split())
        page.shell(f"sapwood train rows.csv {options} {ignored} --n-estimators 5 -o fresh.sapwood")
        yield Path("fresh.sapwood").read_bytes()


def with_logistic_link(file, spec):
    """Only converting gives that link, so a model with the exp link is changed."""
    core = bytearray(file[24 : 24 + struct.unpack_from("<I", file, 8)[0]])
    core[3] = LINKS.index("logistic")
    return file[:12] + struct.pack("<3I", spec.checksum(core), 0, 0) + core


def compare(reader, model, rows):
    """The model is stripped, so that it takes and gives numbers in place of names."""

    def same(answers, answer_of):
        assert np.reshape(answers, (len(rows), -1)).tolist() == [np.ravel(answer_of(row)).tolist() for row in rows]

    same(model.apply(rows), lambda row: [reader.leaf(tree, row)[0] for tree in reader.trees])
    if reader.link == "one_hot":
        same(model.transform(rows).indices, reader.columns)
    elif reader.link == "anomaly":
        same(-model.score_samples(rows), lambda row: reader.anomaly(row)[0])
        same(model.predict(rows) == -1, lambda row: reader.anomaly(row)[1])
    elif model.task == "regress":
        same(model.predict(rows), lambda row: [reader.value(row, output) for output in range(reader.outputs)])
    else:
        same(model.predict(rows), reader.label)
        same(model.predict_proba(rows), reader.probabilities)
        same(model.predict_confidence(rows)[1], reader.confidence)
        if reader.link != "share":
            same(model.decision_function(rows), reader.scores)


@pytest.mark.page("docs/model-format.md")
def test_model_format(page):
    while page.left:
        page.run_python()
    spec = SimpleNamespace(**page.names)
    files = [*fresh_files(page), *(path.read_bytes() for path in sorted(ROOT.glob("tests/cli/version_*/*.sapwood")))]
    files.append(with_logistic_link(files[TRAINING.index("--target load --model boost --loss poisson")], spec))

    random = np.random.default_rng(1)
    readers = [Reader(file, spec) for file in files]
    for file, reader in zip(files, readers, strict=True):
        model = sapwood.Model.from_bytes(file[:16] + bytes(8) + file[24 : 24 + struct.unpack_from("<I", file, 8)[0]])
        cells = [np.nan, -3.5, 0, 0, 1, 1, 2, 3, 4.25, 12, 23, 31, 45]
        compare(reader, model, random.choice(cells, (25, len(model.features))))
    assert {reader.link for reader in readers} == set(LINKS)
    assert {tag for reader in readers for tag in reader.required} >= {"CALI", "OPER"}
    assert {flag for reader in readers for flag in (1, 2, 4) if reader.flags & flag} == {1, 2, 4}


def description_of(name):
    return json.loads(optional_sections(Path(name).read_bytes())["DESC"])


@pytest.mark.page("docs/model-description.md")
def test_model_description(page):
    page.run_shell()
    shown, stored = json.loads(page.take("json")), description_of("fan.sapwood")
    assert shown == {**stored, "parameters": {name: stored["parameters"][name] for name in shown["parameters"]}}

    # The page names every key that the writer knows.
    text = (ROOT / "docs" / "model-description.md").read_text()
    source = (ROOT / "host" / "model" / "description_json.cpp").read_text()
    keys = re.findall(r'(?:json\[|\{)"(\w+)"', source)
    keys += [key for fields in re.findall(r"NON_INTRUSIVE\(\w+, (.*)\)", source) for key in fields.split(", ")]
    assert len(keys) > 50
    assert [key for key in keys if not re.search(f'[`".]{key}[`"]', text)] == []
