"""The tutorial's commands and code, taken from its page."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tutorial.md").read_text()

# Feeds the tutorial's function the samples on standard input.
BOARD = """
#include <stdio.h>
void show(const char *text) { puts(text); }
int main(void) {
  short x, y, z;
  while (scanf("%hd,%hd,%hd", &x, &y, &z) == 3) on_sample(x, y, z);
  return 0;
}
"""


def blocks(language):
    return "".join(text for name, text in re.findall(r"^```(\w*)\n(.*?)^```$", PAGE, re.M | re.S) if name == language)


def test_the_tutorial_leads_to_firmware_that_names_an_exercise(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True, **options).stdout

    (tmp_path / "data").symlink_to(ROOT / "data")
    path = f"{Path(os.environ['SAPWOOD']).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    printed = run("bash", "-e", "-c", blocks("sh"), env={**os.environ, "PATH": path})
    assert printed.startswith(blocks(""))
    assert re.search(r"^mismatches +0$", printed, re.M)

    (tmp_path / "watch.c").write_text(blocks("c") + BOARD)
    run("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "watch.c", "-o", "watch")
    rows = [line.split(",") for line in (ROOT / "data" / "shoulder" / "new.csv").read_text().splitlines()]
    rowing = [row for row in rows if row[1:3] == ["3", "ROW"]]
    shown = run("./watch", input="\n".join(",".join(row[3:]) for row in rowing)).split()
    assert len(shown) == (len(rowing) - 200) // 50 + 1
    assert shown.count("ROW") > len(shown) / 2
