"""The examples run as a user would start them."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"


def test_from_scikit_learn_to_a_verified_header(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(EXAMPLES / "from_scikit_learn.py")
    assert re.search(r"cpu='cortex-m4'.* rows=178, mismatches=0,", capsys.readouterr().out)
    assert "wine_predict(" in (tmp_path / "wine.h").read_text()
    assert list(names["model"].predict(names["X"])) == list(names["forest"].predict(names["X"]))


def test_on_two_dask_workers(tmp_path):
    printed = subprocess.run(
        [sys.executable, EXAMPLES / "on_dask.py"], cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    assert "'max_depth': None" in printed
    assert "same bytes as a single run: True" in printed
