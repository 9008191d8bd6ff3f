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


def test_a_c_compiler_links_the_whole_runtime(prefix, tmp_path):
    (library,) = prefix.rglob("libsapwood_runtime.a")
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    run("gcc", "main.c", "-Wl,--whole-archive", library, "-Wl,--no-whole-archive", "-lm", cwd=tmp_path)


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


PROGRAM = """
#include "fitted.h"
#include "soil.h"
int main(void) {
  static const again_input_t row[SOIL_N_FEATURES] = {0};
  return soil_self_test() != 0 || again_predict(row) != 2;
}
"""


@pytest.mark.parametrize("cpu", ["host", "cortex-m4", "armv7"])
def test_sapwood_generate_follows_the_model(prefix, tmp_path, cpu):
    """The program passes only with the second of two models, so it shows which was compiled in."""
    model, data, build = tmp_path / "fitted.sapwood", tmp_path / "rows.csv", tmp_path / "build"
    (tmp_path / "app.c").write_text(PROGRAM)
    toolchain = [] if cpu == "host" else ["--toolchain", prefix / "share" / "sapwood" / "toolchains" / f"{cpu}.cmake"]
    settings = {"CMAKE_PREFIX_PATH": prefix, "MODEL": model, "DATA": data, "PROGRAM": tmp_path / "app.c"}
    passed = []
    for labels in ("12", "21"):
        data.write_text(f"x,soil\n0,{labels[0]}\n9,{labels[1]}\n")
        run(prefix / "bin" / "sapwood", "train", data, "--target=soil", "--task=classify", "--model=tree", "-o", model)
        if not passed:
            run(
                "cmake", "-S", HERE / "predictor", "-B", build, *toolchain, *(f"-D{k}={v}" for k, v in settings.items())
            )
        assert b"Generating" in run("cmake", "--build", build)
        passed.append(subprocess.run(["ctest"], cwd=build, input=b"", capture_output=True).returncode == 0)
    assert passed == [False, True]
    assert b"Generating" not in run("cmake", "--build", build)


def test_missing_libraries_are_named_together(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "nlohmann_json")]
    command = ["cmake", "-S", HERE.parents[1], "-B", tmp_path, "-DSAPWOOD_LIBRARIES=installed", *hidden]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "apt-get install libfmt-dev nlohmann-json3-dev\n" in result.stderr
