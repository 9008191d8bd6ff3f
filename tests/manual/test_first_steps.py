"""The README and the tutorial."""

import re
from pathlib import Path

import pytest

NO_MISMATCH = re.compile(r"^mismatches +0$", re.M)

# Feeds an example's on_sample() the samples on standard input.
BOARD = """
#include <stdio.h>
void show(const char *text) { puts(text); }
int main(void) {
  int16_t sample[3];
  while (scanf("%hd,%hd,%hd", sample, sample + 1, sample + 2) == 3) on_sample(ARGUMENTS);
  return 0;
}
"""


def check_that_it_fits(printed, flash_bytes):
    assert NO_MISMATCH.search(printed)
    assert int(re.search(r"^flash +\S+ KiB \((\d+) bytes\), for", printed, re.M)[1]) <= flash_bytes


def check_that_rowing_is_named(page, firmware):
    rows = [line.split(",") for line in Path("data/shoulder/new.csv").read_text().splitlines()]
    rowing = [",".join(row[3:]) for row in rows if row[1:3] == ["3", "ROW"]]
    shown = page.run_program("c", firmware, "\n".join(rowing)).split()
    assert len(shown) == (len(rowing) - 200) // 50 + 1
    assert shown.count("ROW") > len(shown) / 2


@pytest.mark.page("README.md")
def test_readme(page):
    page.take("sh", "scripts/test")  # which runs this test, and the demo

    check_that_it_fits(page.run_shell("satellite.csv"), 8192)
    *bands, soil = Path("data/satellite.csv").read_text().splitlines()[1].split(",")
    main = f"#include <stdio.h>\nint main(void) {{ puts(soil_type((uint8_t[]){{{','.join(bands)}}})); }}"
    assert page.run_program("c", page.take("c", "soil.h") + main) == f"{soil}\n"

    check_that_it_fits(page.run_shell("shoulder"), 4096)
    firmware = "void show(const char *text);\n" + page.take("c") + BOARD.replace("ARGUMENTS", "sample")
    check_that_rowing_is_named(page, firmware)

    assert re.search(r"cpu='cortex-m4'.* rows=178, mismatches=0,", page.run_python())
    page.is_in("examples/readme.cpp", "cpp")


@pytest.mark.page("docs/tutorial.md")
def test_tutorial(page):
    page.shows(page.run_shell("head"))
    assert re.search(r"^validation .* whole groups\nbaseline ", page.run_shell("train"), re.M)
    scores = page.run_shell("eval")
    assert float(re.search(r"^accuracy +(\S+)", scores, re.M)[1]) > 0.7 and "3 groups" in scores
    assert "against flash</h2>" in Path("shoulder.html").read_text()
    check_that_it_fits(page.run_shell("verify"), 4096)
    check_that_rowing_is_named(page, page.take("c") + BOARD.replace("ARGUMENTS", "sample[0], sample[1], sample[2]"))
