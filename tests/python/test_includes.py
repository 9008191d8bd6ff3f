"""scripts/check_includes accepts the project, and refuses each kind of fault in a small tree."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_includes"


def check(*root):
    return subprocess.run([sys.executable, SCRIPT, *root], capture_output=True, text=True, check=False)


def test_the_project_keeps_to_its_stack():
    result = check()
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"host/core/a.cpp": "host/fit/b.hpp", "host/fit/b.hpp": "map"}, "a.cpp:1: host/core includes host/fit"),
        ({"host/core/a.cpp": "../fit/b.hpp", "host/fit/b.hpp": "map"}, "host/core includes host/fit"),
        ({"host/table/a.cpp": "host/fit/b.hpp", "host/fit/b.hpp": "map"}, "host/table includes host/fit"),
        (
            {"runtime/src/model/a.cpp": "sapwood/train/tree/b.hpp", "runtime/include/sapwood/train/tree/b.hpp": "map"},
            "runtime/model includes runtime/train/tree",
        ),
        (
            {"codegen/a.hpp": "codegen/x/b.hpp", "codegen/x/b.hpp": "codegen/y/c.hpp", "codegen/y/c.hpp": "../a.hpp"},
            "c.hpp:1: codegen/y includes codegen, in a cycle",
        ),
        ({"host/new/a.cpp": "host/core/b.hpp", "host/core/b.hpp": "map"}, "host/new has no place"),
    ],
)
def test_a_fault_is_refused(tmp_path, files, fault):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'#include "{header}"\n')
    result = check(tmp_path)
    assert result.returncode == 1
    assert fault in result.stderr
