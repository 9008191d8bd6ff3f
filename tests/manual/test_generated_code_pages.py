"""The pages on generated code, the CPUs that it runs on, and recordings."""

import csv
import re
from pathlib import Path

import pytest


def figures(printed, name):
    """The first number of each line of a summary that has that name. Of a size in KiB, its bytes."""
    return [float(number) for number in re.findall(rf"^{name} +(?:\S+ KiB \()?([\d.]+)", printed, re.M)]


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def column(text, name):
    return [row[name] for row in rows_of(text)]


@pytest.mark.page("docs/generated-code.md")
def test_generated_code(page):
    page.run_shell()
    assert page.run_program("c", page.take("c", "main")) == "stalled\n"

    main = "int main(void) { puts(state_if_sure((fan_input_t[]){35, FAN_MODE_ECO})); }"
    assert page.run_program("c", '#include <stdio.h>\n#include "fan.h"\n' + page.take("c") + main) == "running\n"

    main = '#include <stdio.h>\nint main() { printf("%d %d", stalls_in_turbo(22), stalls_in_turbo(38)); }'
    assert page.run_program("cpp", page.take("cpp") + main) == "0 1"


@pytest.mark.page("docs/layouts.md")
def test_layouts(page):
    printed = page.run_shell()
    assert figures(printed, "mismatches") == [0, 0]
    if_else, table = figures(printed, "flash")
    assert table < if_else
    if_else, table = figures(printed, "instructions")
    assert if_else < table


# Predicts the rows on standard input as one batch.
BATCH = r"""
#include <stdio.h>
#include "soil.h"
static soil_input_t rows[100 * SOIL_N_FEATURES];
int main(void) {
  int32_t labels[100];
  for (int i = 0; i < 100 * SOIL_N_FEATURES; ++i) if (scanf("%f", rows + i) != 1) return 1;
  soil_predict_batch(rows, 100, labels);
  for (int i = 0; i < 100; ++i) puts(soil_class_name(labels[i]));
}
"""


@pytest.mark.page("docs/vector-layout.md")
def test_vector_layout(page):
    page.run_shell()
    Path("batch.c").write_text(BATCH)
    rows = rows_of(Path("data/satellite.csv").read_text())[:100]
    bands = " ".join(value for row in rows for name, value in row.items() if name != "soil")
    labels = page.shell("cc batch.c soil.o -o batch && ./batch", bands).splitlines()
    assert labels == column(page.shell("sapwood predict soil.sapwood data/satellite.csv"), "soil")[:100]


@pytest.mark.page("docs/targets.md")
def test_targets(page):
    def without_numbers(text):
        """They depend on the compiler's version."""
        return re.sub(r"\d[\d.]*", "N", text).splitlines()

    printed = page.run_shell("--mhz")
    assert figures(printed, "mismatches") == [0]
    assert set(without_numbers(page.take(""))) - set(without_numbers(printed)) == {"..."}

    with_clang = page.run_shell("clang")
    assert figures(with_clang, "mismatches") == [0]


@pytest.mark.page("docs/adding-a-cpu.md")
def test_adding_a_cpu(page):
    Path("m0plus.json").write_text(page.take("json"))
    printed = page.run_shell()
    assert figures(printed, "mismatches") == [0]
    assert figures(printed, "flash")[0] <= 1024
    on_m0 = page.shell("sapwood verify soil.sapwood data/satellite.csv --cpu cortex-m0")
    assert figures(printed, "cycles")[0] < figures(on_m0, "cycles")[0]


@pytest.mark.page("docs/recordings.md")
def test_recordings(page):
    page.run_shell("awk")
    page.shows(page.run_shell("train"))


# Raises the interrupt for each sample on standard input, and then runs the main loop.
SENSOR = r"""
#include <stdio.h>
#include <string.h>
static short reading[3];
static void read_sensor(short *sample) { memcpy(sample, reading, sizeof reading); }
static void show(const char *text) { puts(text); }
FIRMWARE
int main(void) {
  while (scanf("%hd %hd %hd", reading, reading + 1, reading + 2) == 3) {
    sensor_interrupt();
    loop();
  }
}
"""


@pytest.mark.page("docs/windows.md")
def test_windows(page):
    page.run_shell("generate")
    # As one recording, so that the exercise changes within it.
    samples = page.shell("cut -d, -f4- data/shoulder/new.csv | tee samples.csv | tail -n +2 | tr , ' '")

    def shown_by(firmware):
        return page.run_program("c", SENSOR.replace("FIRMWARE", firmware), samples).splitlines()

    def predicted(options):
        return column(page.shell(f"sapwood predict arm.sapwood samples.csv {options}"), "exercise")

    plain = page.take("c", "sensor_interrupt")
    smoothed = plain.replace("show(arm_class_name(arm_predict(&state)));", page.take("c", "arm_smooth"))
    assert shown_by(plain) == predicted("")
    assert shown_by(smoothed) == predicted("--smooth 5") != predicted("")
    assert figures(page.run_shell("eval"), "accuracy")[0] > 0.6


@pytest.mark.page("docs/window-features.md")
def test_window_features(page):
    page.run_shell()
    first_window = rows_of(Path("features.csv").read_text())[0]
    samples = rows_of(Path("data/shoulder/new.csv").read_text())[:200]
    assert int(first_window["ax_max"]) == max(int(sample["ax"]) for sample in samples)


@pytest.mark.page("docs/benchmarks-cortex-m.md")
def test_benchmarks_on_cortex_m(page):
    page.names_benchmarks("cortex_m")
    page.names_benchmarks("layouts")


@pytest.mark.page("docs/benchmarks-windows.md")
def test_benchmarks_of_windows(page):
    page.names_benchmarks("windows")
