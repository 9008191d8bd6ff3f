"""The command runs on an x86-64 that has no AVX, and gives the same model and predictions there."""

import json
import os
import subprocess
from pathlib import Path

import pytest

SATELLITE = Path(__file__).parents[2] / "data" / "satellite.csv"
NEHALEM = ["qemu-x86_64", "-cpu", "Nehalem"]


def sapwood(emulator, *arguments, kernel=None):
    environment = {name: value for name, value in os.environ.items() if name != "SAPWOOD_KERNEL"}
    if kernel:
        environment["SAPWOOD_KERNEL"] = kernel
    command = [*emulator, os.environ["SAPWOOD"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


@pytest.mark.parametrize(
    "options",
    [
        "--target soil --n-estimators 3",
        "--target soil --model tree --criterion entropy --max-depth 5",
        "--target x.1 --task regress --model boost --n-estimators 3",
    ],
)
def test_nehalem_trains_and_predicts_alike(options, tmp_path):
    def train_and_predict(emulator, model):
        trained = sapwood(emulator, "train", SATELLITE, *options.split(), "-o", model, "--json")
        assert trained.returncode == 0, trained.stderr
        predicted = sapwood(emulator, "predict", model, SATELLITE)
        assert predicted.returncode == 0, predicted.stderr
        return json.loads(trained.stdout)["kernel"], model.read_bytes(), predicted.stdout

    kernel, *old = train_and_predict(NEHALEM, tmp_path / "old")
    _, *native = train_and_predict([], tmp_path / "native")
    assert kernel == "sse2"
    assert old == native


def test_a_kernel_that_the_cpu_lacks_is_refused(tmp_path):
    result = sapwood(NEHALEM, "train", SATELLITE, "--target", "soil", "-o", tmp_path / "model", kernel="avx2")
    assert result.returncode == 1
    assert "avx2" in result.stderr
