"""Model files of format version 1 open whole, and predict as they did. The stored files are never to be made anew."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "version_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def sapwood(*arguments):
    return subprocess.run([os.environ["SAPWOOD"], *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", EXPECTED)
def test_predictions_are_the_same(name):
    for option, expected in EXPECTED[name]["predict"].items():
        output = sapwood("predict", FOLDER / f"{name}.sapwood", FOLDER / "rows.csv", *option.split())
        assert [" ".join(row) for row in csv.reader(output.splitlines()[1:])] == expected, option


@pytest.mark.parametrize("name", EXPECTED)
def test_the_optional_sections_are_read(name):
    found = json.loads(sapwood("inspect", FOLDER / f"{name}.sapwood", "--json"))
    expected = EXPECTED[name]
    assert {key: found[key] for key in expected["description"]} == expected["description"]
    assert found["feature_importances"] == pytest.approx(expected["feature_importances"])
    assert [tree.get("n_node_samples") for tree in found["trees"]] == expected["n_node_samples"]


def test_the_files_cover_the_format():
    headers = [(FOLDER / f"{name}.sapwood").read_bytes()[24:30] for name in EXPECTED]
    kinds, tasks, leaf_types, links, _, has_offsets = (len(set(field)) for field in zip(*headers, strict=True))
    assert (kinds, tasks, leaf_types, links, has_offsets) == (7, 3, 5, 10, 2)
