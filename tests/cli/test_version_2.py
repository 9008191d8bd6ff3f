"""Model files of format version 2 predict as they did. The stored files are never to be made anew."""

import csv
import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "version_2"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def predictions(model, rows, option):
    command = [os.environ["SAPWOOD"], "predict", model, rows, *option.split()]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [" ".join(row) for row in csv.reader(output.splitlines()[1:])]


@pytest.mark.parametrize("name", EXPECTED)
def test_predictions_are_the_same(name):
    for option, expected in EXPECTED[name].items():
        assert predictions(FOLDER / f"{name}.sapwood", FOLDER / "rows.csv", option) == expected, option


@pytest.mark.parametrize("name", EXPECTED)
def test_stripping_the_optional_sections_changes_no_number(name, tmp_path):
    whole = (FOLDER / f"{name}.sapwood").read_bytes()
    (core_bytes,) = struct.unpack_from("<I", whole, 8)
    (tmp_path / "stripped").write_bytes(whole[:16] + bytes(8) + whole[24 : 24 + core_bytes])
    (tmp_path / "rows.csv").write_text((FOLDER / "rows.csv").read_text().replace("speed,tilt", "x0,x1"))
    option = "--proba" if "--proba" in EXPECTED[name] else ""
    assert predictions(tmp_path / "stripped", tmp_path / "rows.csv", option) == EXPECTED[name][option]


def test_the_files_cover_what_the_version_adds():
    files = [(FOLDER / f"{name}.sapwood").read_bytes() for name in EXPECTED]
    assert {file[4] for file in files} == {2}
    assert {file[29] for file in files} == {2, 3, 4}  # the header's flags
