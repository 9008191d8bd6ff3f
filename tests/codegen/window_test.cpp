// Predictors that take raw samples: against the runtime on every CPU, and against their bounds.
// SAPWOOD_WINDOW_MODELS=N tries N models a CPU and prints each, as a change to runtime/src/window calls for.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

#include "codegen/layouts/table/table_cost.hpp"
#include "host/model/model_file.hpp"
#include "host/target/verify.hpp"
#include "predictor_suite.hpp"
#include "support/windows.hpp"

namespace sapwood::testing::window_test {
namespace {

/// A random window model, with a recording of each hard signal.
struct WindowCase {
  WindowCase(std::uint32_t seed, std::uint32_t length, std::uint32_t n_features, Link link = Link::share)
      : file(make_model(seed, length, n_features, link)) {
    Dice dice(seed);
    const FrontEnd front_end = front_end_of(file.model()).value();
    const auto channels = static_cast<std::uint32_t>(front_end.scales.size());
    for (std::uint32_t kind = 0; kind < n_signal_kinds; ++kind) {
      starts.push_back(static_cast<std::uint32_t>(readings.size() / channels));
      const std::uint32_t samples = length + (kind == 6 ? 3 : 0) * front_end.hop + kind;
      for (const std::int16_t value : hard_signal(kind, samples, channels, dice)) {
        const format::Scale scale = front_end.scales[readings.size() % channels];
        readings.push_back(std::ldexp(value * (kind == 4 ? 1e9 : 1.0) + scale.offset, -scale.shift));
      }
    }
    recordings = {row_major(readings.data(), static_cast<std::uint32_t>(readings.size() / channels), channels), starts};
  }

  static ModelBytes make_model(std::uint32_t seed, std::uint32_t length, std::uint32_t n_features, Link link) {
    Dice dice(seed);
    FrontEnd front_end;
    front_end.length = length;
    front_end.hop = seed % 5 == 4 ? length + 3 : 1 + dice.below(length);
    front_end.sample_type = std::array{Element::int16, Element::float32, Element::int32}[seed % 3];
    const std::uint32_t channels = length > 200 ? 3 : 3 + dice.below(3);
    for (std::uint32_t c = 0; c < channels; ++c) {
      const bool is_plain = front_end.sample_type == Element::int16 && (seed % 2 == 0 || c != 0);
      front_end.scales.push_back(
          is_plain ? format::Scale{0, 0}
                   : format::Scale{dice.between(-3, 2), dice.between(-99999, 99999) * (seed % 3 != 0)});
    }
    for (std::uint32_t f = 0; f < n_features; ++f) {
      front_end.features.push_back(random_feature((seed + 7 * f) % n_families, length, channels, dice));
    }
    std::sort(front_end.features.begin(), front_end.features.end());
    ModelRecipe recipe{.link = link,
                       .seed = seed,
                       .n_features = n_features,
                       .n_stages = 1 + n_features / 2,
                       .least = -200,
                       .greatest = 1500,
                       .extreme_thresholds = false};
    recipe.offsets = true;
    recipe.offset_scale = 1000;
    return with_front_end(random_model(recipe), front_end);
  }

  [[nodiscard]] Verification verify_on(const Cpu& cpu, Layout layout) const {
    return verify(file.model(), file.description(), {"model", layout}, cpu, recordings);
  }

  ModelFile file;
  std::vector<double> readings;
  std::vector<std::uint32_t> starts;
  Recordings recordings;
};

}  // namespace

TEST_CASE("window predictors equal the runtime, within their bounds on flash, instructions and RAM") {
  const char* requested = std::getenv("SAPWOOD_WINDOW_MODELS");
  for (const Cpu& cpu : all_cpus()) {
    if (cpu.name == "host" || !cpu.toolchain.why_it_cannot_run.empty()) continue;
    const std::uint32_t usual_count = cpu.name == "cortex-m4" || cpu.name == "avr" ? 5 : cpu.bare_metal ? 2 : 1;
    const auto count = requested != nullptr ? static_cast<std::uint32_t>(std::stoi(requested)) : usual_count;
    for (std::uint32_t seed = 0; seed < count; ++seed) {
      const std::uint32_t length = std::array{128U, 50U, 300U, 9U, 150U, 64U, 200U}[seed % 7];
      const WindowCase sample(seed, length, std::array{48U, 1U, 20U, 5U, 70U, 100U}[seed % 6],
                              all_links[(3 + seed) % 9]);
      const TableCost bound = table_cost(sample.file.model(), sample.file.description(), Element::int16, cpu);
      const Verification real = sample.verify_on(cpu, Layout::table);
      const std::uint64_t instructions = real.cost ? real.cost->instructions_max : 0;
      const std::string line = fmt::format("{} seed {}: {} of {} bytes, {} of {} instructions, {} of {} in RAM",
                                           cpu.name, seed, real.flash_bytes, bound.flash_bytes, instructions,
                                           bound.instructions.value_or(0), real.ram_bytes, bound.window.ram_bytes);
      if (requested != nullptr) fmt::print("{}\n", line);
      INFO(line);
      CHECK(real.first_mismatch == "");
      CHECK(real.rows >= n_signal_kinds + 3);
      CHECK(real.flash_bytes <= bound.flash_bytes);
      CHECK(instructions <= bound.instructions.value_or(0));
      CHECK(real.ram_bytes <= bound.window.ram_bytes);
      if (cpu.bare_metal) CHECK(real.cost->cycles.value().max >= instructions / 2);
    }
  }
}

TEST_CASE("a window regressor with an offset runs on small chips, within its bounds") {
  for (const char* name : {"avr", "cortex-m0"}) {
    const Cpu cpu = cpu_named(name);
    if (!cpu.toolchain.why_it_cannot_run.empty()) continue;
    const WindowCase sample(1, 20, 6, Link::mean);
    REQUIRE(sample.file.model().header().has_offsets());
    const TableCost bound = table_cost(sample.file.model(), sample.file.description(), Element::int16, cpu);
    const Verification real = sample.verify_on(cpu, Layout::table);
    CHECK(real.first_mismatch == "");
    CHECK(real.flash_bytes <= bound.flash_bytes);
    CHECK(real.cost->instructions_max <= bound.instructions.value());
    CHECK(real.ram_bytes <= bound.window.ram_bytes);
  }
}

TEST_CASE("a window's confidence keeps within its bounds, and smoothed labels equal the runtime's") {
  std::uint32_t seed = 0;
  for (const char* name : {"avr", "cortex-m0", "cortex-m4"}) {
    const Cpu cpu = cpu_named(name);
    const WindowCase sample(seed++, 20, 6, Link::softmax);
    const Model& model = sample.file.model();
    const TableCost bound = table_cost(model, sample.file.description(), Element::int16, cpu, true);
    GenerateOptions options{"model", Layout::table};
    options.measures_confidence = options.measures_each_function = true;
    options.smoothing = seed == 2 ? 0 : 3;
    const Verification real = verify(model, sample.file.description(), options, cpu, sample.recordings);
    CHECK(real.first_mismatch == "");
    CHECK((real.functions.back() == "model_smooth") == (options.smoothing != 0));
    const std::size_t smoothing_bytes = options.smoothing != 0 ? real.function_flash.back().bytes : 0;
    CHECK(real.flash_bytes - smoothing_bytes <= bound.flash_bytes);
    CHECK(real.cost->instructions_max <= bound.instructions.value());
    CHECK(real.ram_bytes <= bound.window.ram_bytes + sizeof(std::int32_t) * options.smoothing);
  }
}

TEST_CASE("the longest window overflows nowhere, in any layout") {
  const Cpu checked =
      with_compiler(cpu_named("host"), "", "-O1 -fsanitize=undefined -fsanitize-undefined-trap-on-error");
  std::uint32_t seed = 0;
  for (const Layout layout : all_layouts) {
    const WindowCase sample(seed, format::Window::max_length, 48, all_links[3 + 2 * seed]);
    CHECK(sample.verify_on(checked, layout).first_mismatch == "");
    ++seed;
  }
}

TEST_CASE("a window predictor compiles without warnings, passes its self-test, and has its C++ names") {
  const ScratchDirectory directory;
  std::string includes;
  std::string tests = "0";
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const WindowCase sample(seed, 40, seed % 2 == 0 ? 32 : 2, all_links[(2 * seed + 3) % 12]);
    const std::string name = fmt::format("m{}", seed);
    const GenerateOptions options{name, all_layouts[seed % std::size(all_layouts)], Element::float32, "",
                                  sample.recordings.samples};
    directory.write(name + ".h", generate(sample.file.model(), sample.file.description(), options).header);
    includes += fmt::format("#include \"{}.h\"\n", name);
    tests += fmt::format(" + {}_self_test()", name);
  }
  directory.write("main.c", includes + R"(int main(void) {
#ifdef __cplusplus
  static m0::state_t state;
  const m0::sample_t sample[m0::n_channels] = {};
  m0::reset(state);
  if (m0::push(state, sample) || m0::class_name(m0::predict(state)) == nullptr) return 9;
#endif
  return )" + tests + ";\n}\n");
  for (const char* compiler : {"gcc", "clang++"}) {
    const ProcessResult compiled = directory.run(strict(compiler, {"-O1", "main.c", "-o", "main"}));
    REQUIRE_MESSAGE(compiled.status == 0, compiled.output);
    CHECK(directory.run({"./main"}).status == 0);
  }
}

TEST_CASE("pushes during a prediction change nothing until they pass the spare samples") {
  const WindowCase sample(0, 300, 20);
  const ScratchDirectory directory;
  directory.write("m.h", generate(sample.file.model(), sample.file.description(), {"m"}).header);
  // The compiler's hook at the start of every function stands for an interrupt.
  directory.write("main.c", R"(#include <string.h>
#include "m.h"
static m_state_t state;
static unsigned noise, pushes_left, period, calls;
static int is_reading;

static void push(void) {
  m_sample_t sample[M_N_CHANNELS];
  for (int c = 0; c < M_N_CHANNELS; ++c) sample[c] = (m_sample_t)((noise = noise * 1664525u + 1013904223u) >> 18);
  m_push(&state, sample);
}

__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void *function, void *caller) {}
__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *function, void *caller) {
  if (function == (void *)m_window_feature) is_reading = 1;
  if (!is_reading || pushes_left == 0 || ++calls % period != 0) return;
  is_reading = 0;
  push();
  is_reading = 1;
  --pushes_left;
}

static int changes_features(unsigned pushes) {
  m_input_t calm[M_N_FEATURES], interrupted[M_N_FEATURES];
  m_features(&state, calm);
  is_reading = 0;
  pushes_left = pushes;
  m_features(&state, interrupted);
  return pushes_left != 0 || memcmp(calm, interrupted, sizeof calm) != 0;
}

int main(void) {
  int changed = 0;
  for (unsigned place = 0; place < 2 * (M_WINDOW_LENGTH + M_SPARE_SAMPLES); ++place) {
    period = 1 + place % 29;
    if (changes_features(M_SPARE_SAMPLES)) return 1;
    changed |= changes_features(M_SPARE_SAMPLES + 1);
  }
  return changed ? 0 : 2;
}
)");
  const ProcessResult compiled = directory.run({"gcc", "-O2", "-finstrument-functions", "main.c", "-o", "main"});
  REQUIRE_MESSAGE(compiled.status == 0, compiled.output);
  CHECK(directory.run({"./main"}).status == 0);
}

TEST_CASE("a window predictor holds only the features and channels that its trees read") {
  using format::Family;
  using format::Feature;
  FrontEnd front_end;
  front_end.length = 100;
  front_end.hop = 50;
  front_end.scales.resize(4);
  front_end.features = {Feature::of({0, format::Signal::magnitude}, 0, Family::spectrum, 3),
                        Feature::of({1, format::Signal::pair(2)}, 1, Family::rotation),
                        Feature::of({3}, 0, Family::max)};
  const OwnedModel trees = ModelBuilder(Link::share, 3, 2).add(split(1, 0.5F, label(0), label(1))).build();
  const ModelFile file(with_front_end(trees, front_end));
  const std::string code = generate(file.model(), file.description(), {}).header;
  for (const char* absent : {"spectrum", "window_magnitudes", "window_extreme", "sample[MODEL_CHANNEL_C0]"}) {
    CHECK_MESSAGE(code.find(absent) == std::string::npos, absent);
  }
  CHECK(code.find("MODEL_FEATURE_C1_C3_ROTATION_AVG2 = 0") != std::string::npos);
  CHECK(code.find("int16_t rings[2 * ") != std::string::npos);

  const std::vector<FeatureCost> costs = feature_costs(file.model(), cpu_named("cortex-m4"));
  CHECK(costs[0].flash_bytes + costs[2].instructions == 0);
  CHECK(costs[1].instructions > 1000);
}

}  // namespace sapwood::testing::window_test
