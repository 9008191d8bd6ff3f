"""The example runs as a user would start it."""

import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"


def test_on_two_dask_workers(tmp_path):
    printed = subprocess.run(
        [sys.executable, EXAMPLES / "on_dask.py"], cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    assert "'max_depth': None" in printed
    assert "same bytes as a single run: True" in printed
