"""The pages on the Python package, on installing and on contributing."""

import re
from pathlib import Path

import numpy as np
import pytest
from manual_page import COMMAND, ROOT

import sapwood


@pytest.mark.page("docs/python.md")
def test_python(page):
    assert re.search(r"cpu='cortex-m4'.* rows=6435, mismatches=0,", page.run_python("RandomForestClassifier"))
    assert "uint8_t soil_input_t" in Path("soil.h").read_text()
    page.shell("sapwood train data/satellite.csv --target soil --n-estimators 10 --max-depth 6 -o same.sapwood")
    assert Path("soil.sapwood").read_bytes() == Path("same.sapwood").read_bytes()

    score, flash_bytes = page.run_python("BudgetClassifier").split()[:2]
    assert float(score) > 0.8 and int(flash_bytes) <= 1024
    assert "--layout table --input uint8" in Path("small.h").read_text()

    assert float(page.run_python("WindowClassifier")) > 0.6
    assert "shoulder_push(" in Path("shoulder.h").read_text()


@pytest.mark.page("docs/python-estimators.md")
def test_estimators(page):
    depth, score, nodes = page.run_python().split()
    assert depth == "4" and float(score) > 0.9 and 3 < int(nodes) < 2**5


@pytest.mark.page("docs/python-files.md")
def test_files(page):
    assert "grey soil" in page.run_python("read_table")
    assert float(page.run_python("read_recordings")) > 0.6
    score = float(page.run_python("model=forest").split()[-1])
    assert score == np.mean(page.names["forest"].predict("data/satellite.csv") == page.names["data"].y) > 0.95


@pytest.mark.page("docs/python-parallel.md")
def test_parallel(page):
    for function in "search", "train_in_parts":
        page.is_in("examples/python/on_dask.py", "python", f"def {function}")


@pytest.mark.page("docs/convert.md")
def test_convert(page):
    page.run_python()
    assert "SOIL_CLASS_GREY_SOIL" in Path("soil.h").read_text()
    page.run_shell()
    X, labels, fitted = (page.names[name] for name in ("X", "labels", "fitted"))
    for model in page.names["model"], sapwood.load("soil.sapwood"):
        assert list(model.predict(X)) == list(labels.inverse_transform(fitted.predict(X)))


@pytest.mark.page("docs/to-sklearn.md")
def test_to_sklearn(page):
    first_line = page.run_python().splitlines()[0]
    tree, columns = page.names["forest"][0].tree_, page.names["X"].columns
    assert first_line == f"|--- {columns[tree.feature[0]]} <= {tree.threshold[0]:.2f}"


def stages_of(script):
    return set(re.search(r"^stages=\((.*)\)", (ROOT / script).read_text(), re.M)[1].split())


def stages_in(name, heading):
    """The names in the first column of the table that has this first heading."""
    rows = (ROOT / name).read_text().partition(f"| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    return {stage for row in rows for stage in re.findall(r"`(\w+)`", row.split("|")[1])}


USES_BOTH = """
#include <stdio.h>
#include "sapwood/sapwood.h"
#include "soil.h"
int main(void) {
  printf("%d bands, %s\\n", SOIL_N_FEATURES, sapwood_describe((sapwood_status){SAPWOOD_OK, 0}));
  return soil_class_name(soil_predict((uint8_t[SOIL_N_FEATURES]){0})) == NULL;
}
"""


@pytest.mark.page("docs/installing.md")
def test_installing(page):
    # scripts/try-installs builds and installs in these ways.
    page.take("sh", "pip install")
    page.take("sh", "cpack")
    *_, install = page.take("sh", "cmake --install").splitlines()
    assert stages_in("docs/installing.md", "Stage") == stages_of("scripts/try-installs")

    Path("build").mkdir()
    Path("build/host").symlink_to(COMMAND.parent)
    page.shell(f"HOME=$PWD\n{install}")
    page.shell(".local/bin/sapwood train data/satellite.csv --target soil --model tree --max-depth 3 -o soil.sapwood")
    Path("CMakeLists.txt").write_text(page.take("cmake"))
    Path("main.c").write_text(USES_BOTH)
    page.shell('cmake -B build/app -DCMAKE_PREFIX_PATH="$PWD/.local"\ncmake --build build/app')
    assert page.shell("build/app/app") == "36 bands, done\n"


@pytest.mark.page("docs/contributing.md")
def test_contributing(page):
    page.take("sh", "codegen_tests")  # scripts/test configures the same preset, and builds and runs these tests
    page.take("sh", "pytest tests/manual")  # which runs this test
    for script in "scripts/test", ".ci/run":
        assert stages_in("docs/contributing.md", f"Stage of `{script}`") == stages_of(script)
