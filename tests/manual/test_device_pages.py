"""The pages on the runtime: their programs are compiled for this machine, and compared with the command."""

import re
from pathlib import Path

import pytest
from manual_page import ROOT

# For the programs' main(), in C and C++. A line of standard input is whole numbers, with a label last.
HELPERS = """
#include <assert.h>
#include <stdio.h>
#include <string.h>
static uint32_t flash[2][8192];
static inline int read_numbers(int *numbers, int count) {
  for (int i = 0; i < count; ++i) if (scanf("%d,", numbers + i) != 1) return 0;
  return 1;
}
static inline int read_reading(uint8_t *reading, int *label) {
  int numbers[37];
  if (!read_numbers(numbers, 37)) return 0;
  for (int i = 0; i < 36; ++i) reading[i] = (uint8_t)numbers[i];
  *label = numbers[36];
  return 1;
}
static inline int read_sample(int16_t *sample, int *label) {
  int numbers[4];
  if (!read_numbers(numbers, 4)) return 0;
  for (int i = 0; i < 3; ++i) sample[i] = (int16_t)numbers[i];
  *label = numbers[3];
  return 1;
}
static inline void write_file(const char *name, const void *data, size_t size) {
  FILE *file = fopen(name, "wb");
  assert(fwrite(data, 1, size, file) == size && fclose(file) == 0);
}
static inline size_t read_file(const char *name, int slot) {
  return fread(flash[slot], 1, sizeof flash[0], fopen(name, "rb"));
}
"""


def run(page, language, main, stdin):
    return page.run_program(language, page.take(language) + HELPERS + main, stdin).split()


def soil_readings(count):
    """Writes so many rows to readings.csv, with the soils' numbers and no header, and returns its text."""
    rows = [line.rsplit(",", 1) for line in Path("data/satellite.csv").read_text().splitlines()[1:]]
    soils = sorted({soil for _, soil in rows})
    text = "".join(f"{bands},{soils.index(soil)}\n" for bands, soil in rows[:: len(rows) // count][:count])
    Path("readings.csv").write_text(text)
    return text


def exercise_samples():
    """Writes the samples of new.csv to samples.csv, with no header. Returns them with the exercises' numbers."""
    rows = [line.split(",") for line in Path("data/shoulder/new.csv").read_text().splitlines()[1:]]
    exercises = sorted({row[2] for row in rows})
    Path("samples.csv").write_text("".join(",".join(row[3:]) + "\n" for row in rows))
    return "".join(",".join([*row[3:], str(exercises.index(row[2]))]) + "\n" for row in rows)


def labels_from_command(page, arguments):
    return [line.split(",")[0] for line in page.shell(f"sapwood predict {arguments}").splitlines()[1:]]


def check_same_as_host(page, file, options):
    page.shell(f"sapwood train readings.csv --no-header --target 37 {options} -o host.sapwood")
    saved = Path(file).read_bytes()
    assert len(saved) > 500
    assert saved[24:] == Path("host.sapwood").read_bytes()[24 : len(saved)]


@pytest.mark.page("docs/device.md")
def test_device(page):
    main = """
    static int steps, saves;
    void feed_watchdog() { ++steps; }
    void save(const void* data, std::size_t size) { write_file(saves++ ? "refreshed" : "first", data, size); }
    int main() {
      uint8_t reading[36] = {};
      assert(!boot(flash[0], sizeof flash[0]) && !learn() && classify(reading) == -1);
      for (int label; read_reading(reading, &label);) assert(collect(reading, label));
      assert(learn() && steps > 10);
      assert(read_file("first", 0) && boot(flash[0], sizeof flash[0]) && learn());
      assert(next_tree_number(learner.model()) == 13);
      printf("%d", classify(reading));
    }"""
    last_label = run(page, "cpp", main, soil_readings(1000))
    check_same_as_host(page, "first", "--n-estimators 10 --max-depth 6 --voting hard")
    check_same_as_host(page, "refreshed", "--n-estimators 10 --max-depth 6 --voting hard --first-tree 3")
    assert last_label == labels_from_command(page, "refreshed readings.csv --no-header --target 37")[-1:]


@pytest.mark.page("docs/windows-on-a-device.md")
def test_windows_on_a_device(page):
    samples = exercise_samples()
    main = """
    int main() {
      assert(boot());
      int16_t sample[3];
      for (int i = 0, label; i < COUNT && read_sample(sample, &label); ++i) on_sample(sample, label);
      assert(learn());
      write_file("device.sapwood", learner.bytes().data, learner.bytes().size);
      window.reset();
      for (int label; read_sample(sample, &label);) if ((label = on_sample(sample, -1)) >= 0) printf("%d ", label);
    }""".replace("COUNT", str(samples.count("\n")))
    labels = run(page, "cpp", main, samples + samples)
    assert len(set(labels)) == 7
    assert labels == labels_from_command(page, "device.sapwood samples.csv --no-header")

    page.run_shell()
    main = """
    int main(void) {
      int16_t sample[3];
      boot();
      assert(take_model(flash[0], read_file("shoulder.bin", 0)));
      assert(!take_model(flash[1], read_file("device.sapwood", 1)));
      for (int label; read_sample(sample, &label);) if ((label = on_sample(sample)) >= 0) printf("%d ", label);
    }"""
    labels = run(page, "c", main, samples)
    assert len(set(labels)) == 7
    assert labels == labels_from_command(page, "shoulder.bin samples.csv --no-header")


@pytest.mark.page("docs/model-updates.md")
def test_model_updates(page):
    page.run_shell()
    page.shell("sapwood train data/satellite.csv --target soil --ignore x.1 --model tree --max-depth 2 -o other")
    main = """
    int main(void) {
      uint8_t reading[36] = {0};
      boot();
      assert(soil_of(reading) == -1);
      assert(take_model(flash[0], read_file("soil.bin", 0)) && !take_model(flash[1], read_file("other", 1)));
      for (int label; read_reading(reading, &label);) printf("%d ", soil_of(reading));
    }"""
    labels = run(page, "c", main, soil_readings(100))
    assert labels == labels_from_command(page, "soil.bin readings.csv --no-header --target 37")


@pytest.mark.page("docs/c-api.md")
def test_c_api(page):
    page.shows(page.run_shell())
    main = """
    static void save(const char *name) {
      size_t bytes;
      const void *trained = sapwood_model(&learner, &bytes);
      write_file(name, trained, bytes);
    }
    int main(void) {
      static uint8_t table[rows][features], labels[rows];
      assert(set_up().code == SAPWOOD_OK && classify(table[0]) == -1);
      for (int i = 0, label; i < rows && read_reading(table[i], &label); ++i) {
        labels[i] = (uint8_t)label;
        assert(collect(table[i], label).code == SAPWOOD_OK);
      }
      assert(learn_from_store().code == SAPWOOD_OK);
      save("from_store");
      assert(set_up().code == SAPWOOD_OK && learn_from_arrays(table, labels, rows).code == SAPWOOD_OK);
      save("from_arrays");
      for (int i = 0; i < rows; ++i) printf("%d ", classify(table[i]));
    }"""
    labels = run(page, "c", main, soil_readings(100))
    for file in ("from_store", "from_arrays"):
        check_same_as_host(page, file, "--n-estimators 4 --max-depth 4 --voting hard")
    assert labels == labels_from_command(page, "from_arrays readings.csv --no-header --target 37")


def test_the_pages_name_all_of_the_c_api():
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("c-api.md", "windows-on-a-device.md"))
    headers = "".join(path.read_text() for path in ROOT.glob("runtime/include/sapwood/device/c_*.h"))
    functions = set(re.findall(r"\b(sapwood_\w+)\(", headers))
    assert len(functions) > 40
    assert [name for name in functions if f"`{name}(" not in pages] == []
    assert set(re.findall(r"\b(sapwood_\w+)\(", pages)) <= functions


@pytest.mark.page("docs/cpp-api.md")
def test_cpp_api(page):
    assert page.run_program("cpp", page.take("cpp")) == "class 1\n"


@pytest.mark.page("docs/criterion.md")
def test_criterion(page):
    assert page.run_program("cpp", page.take("cpp")) == "0.48\n"


def run_in_a_checkout(page, script):
    """The whole build takes a minute, and `scripts/test firmware` does it. Here it compiles one file."""
    Path("checkout").mkdir()
    for path in ROOT.iterdir():
        if path.name != "build":
            Path("checkout", path.name).symlink_to(path)
    one_file = "runtime/CMakeFiles/sapwood_runtime.dir/src/base/status.cpp.obj"
    script, builds = re.subn(r"cmake --build --preset cortex-m4", rf"\g<0> --target {one_file}", script)
    assert builds == 1
    printed = page.shell(f"cd checkout; export CMAKE_GENERATOR=Ninja\n{script}")
    assert 'Tag_CPU_name: "7E-M"' in page.shell(f"arm-none-eabi-readelf -A checkout/build/cortex-m4/{one_file}")
    return printed


@pytest.mark.page("docs/cross-compiling.md")
def test_cross_compiling(page):
    run_in_a_checkout(page, page.take("sh", "--preset"))
    assert "build runtime/libsapwood_runtime.a:" in Path("checkout/build/cortex-m4/build.ninja").read_text()

    Path("sapwood").symlink_to(ROOT)
    Path("CMakeLists.txt").write_text(page.take("cmake"))
    Path("main.c").write_text(page.take("c"))
    assert "hello" in page.shell(page.take("sh"), stdin="").splitlines()


@pytest.mark.page("docs/benchmarks-device.md")
def test_benchmarks_device(page):
    listed = run_in_a_checkout(page, page.take("sh").replace(" -V", " --show-only"))
    named = set(re.findall(r"`(\w+_(?:test|size))`", (ROOT / "docs" / "benchmarks-device.md").read_text()))
    assert len(named) == 12
    assert named <= set(re.findall(r"Test +#\d+: (\w+)", listed))
