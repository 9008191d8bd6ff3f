"""An installed copy works from another folder: the package, the command, `verify` and the toolchain files."""

import json
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SATELLITE = HERE.parents[1] / "data" / "satellite.csv"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", Path(os.environ["SAPWOOD"]).parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def consumer(prefix, tmp_path_factory):
    build = tmp_path_factory.mktemp("consumer")
    run("cmake", "-S", HERE / "consumer", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DDATA={SATELLITE}")
    run("cmake", "--build", build)
    return build


def test_find_package_gives_the_runtime_and_the_command(consumer):
    assert run(consumer / "count_trees", input=(consumer / "soil.sapwood").read_bytes()) == b"3\n"


def test_the_installed_command_verifies_on_cortex_m(prefix, consumer):
    command = [prefix / "bin" / "sapwood", "verify", "soil.sapwood", SATELLITE, "--cpu", "cortex-m4", "--json"]
    result = json.loads(run(*command, cwd=consumer))
    assert (result["rows"], result["mismatches"]) == (6435, 0)
    assert 0 < result["instructions_mean"] <= result["instructions_max"]


def test_the_installed_toolchain_builds_and_runs_firmware(consumer, tmp_path):
    toolchains = Path((consumer / "toolchains.txt").read_text())
    (tmp_path / "hello.c").write_text('#include "board.h"\nint main(void) { board_print("hello\\n"); return 0; }\n')
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(hello C)
        include("{toolchains}/firmware/firmware.cmake")
        sapwood_add_firmware(hello hello.c)
        add_custom_target(run hello)
    """)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "--toolchain", toolchains / "cortex-m0.cmake")
    assert b"hello" in run("cmake", "--build", tmp_path / "build", "--target", "run", input=b"").splitlines()
