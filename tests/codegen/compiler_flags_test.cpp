// A regressor keeps the runtime's bits under flags that change float arithmetic, or else does not compile.
#include <doctest/doctest.h>

#include "host/target/compiled_code.hpp"
#include "host/target/verify.hpp"
#include "predictor_suite.hpp"
#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

OwnedModel regressor(Link link, bool compensated, bool offsets) {
  ModelRecipe recipe;
  recipe.link = link;
  recipe.n_stages = 11;
  recipe.max_depth = 2;
  recipe.compensated_sums = compensated;
  recipe.offsets = offsets;
  return random_model(recipe);
}

PredictorSuite regressors(bool offsets) {
  PredictorSuite suite;
  for (const Link link : {Link::identity, Link::mean}) {
    for (const bool compensated : {false, true}) {
      const OwnedModel model = regressor(link, compensated, offsets && link == Link::mean);
      for (const Layout layout : all_layouts) suite.add({model, probing_rows(model), layout});
    }
  }
  return suite;
}

/// What the compiler says of a model with an offset.
ProcessResult compile_with_offset(const std::string& compiler, const Command& flags) {
  const OwnedModel model = regressor(Link::identity, false, true);
  const ScratchDirectory directory;
  directory.write("fan.c", generate(model, plain_description(model), {"fan"}).header);
  Command command = strict(compiler, flags);
  command.insert(command.end(), {"-fsyntax-only", "fan.c"});
  return directory.run(command);
}

}  // namespace

TEST_CASE("a compensated sum keeps what a plain one rounds away") {
  // Floats near 2^24 are 2 apart, so adding 0.75 changes nothing. Eight of them make 6.
  for (const bool compensated : {false, true}) {
    ModelBuilder builder(Link::identity, 1);
    builder.compensated_sums = compensated;
    builder.base = {value(0x1p24F).word};
    for (int i = 0; i < 8; ++i) builder.add(split(0, 0, value(0), value(0.75F)));
    PredictorSuite suite;
    for (const Layout layout : all_layouts) suite.add({builder.build(), {1}, layout});
    for (const std::vector<double>& answers : suite.run(strict("gcc", {"-O2"}))) {
      CHECK(answers[0] == (compensated ? 0x1p24 + 6 : 0x1p24));
    }
  }
}

TEST_CASE("flags that regroup floats or narrow constants change no regression") {
  const PredictorSuite suite = regressors(true);
  (void)suite.run(strict("gcc", {"-O2", "-ffast-math", "-fsingle-precision-constant", "-march=native"}));
  (void)suite.run(strict("clang++", {"-O2", "-funsafe-math-optimizations", "-march=native"}));
}

#ifdef __x86_64__
TEST_CASE("an x87 gives a regressor's floats exactly, and refuses its offset") {
  const PredictorSuite suite = regressors(false);
  (void)suite.run(strict("gcc", {"-O1", "-mfpmath=387", "-fexcess-precision=fast"}));
  (void)suite.run(strict("gcc", {"-O1", "-mfpmath=387", "-fexcess-precision=standard"}));
  const ProcessResult result = compile_with_offset("gcc", {"-mfpmath=387"});
  CHECK(result.status != 0);
  CHECK(result.output.find("-mfpmath=sse") != std::string::npos);
}
#endif

TEST_CASE("an offset that dwarfs the leaves does not compile where double has 32 bits") {
  const ProcessResult result =
      compile_with_offset("clang", {"--target=avr", "-mmcu=atmega328p", "-ffreestanding", "-w"});
  CHECK(result.status != 0);
  CHECK(result.output.find("needs a 64-bit double") != std::string::npos);
}

TEST_CASE("Cortex-M keeps a compensated sum under -ffast-math, with no subtraction routine") {
  const OwnedModel model = regressor(Link::identity, true, false);
  const std::vector<float> rows = probing_rows(model);
  const Matrix matrix = row_major(rows.data(), static_cast<std::uint32_t>(rows.size() / 5), 5);
  const GeneratedCode code = source_for(model, Layout::if_else);
  for (const Cpu& cpu : {cpu_named("cortex-m0"), cpu_named("cortex-m4")}) {
    CHECK(verify(model, plain_description(model), {}, cpu, matrix).mismatches == 0);
    const auto answers = [&](const CompiledCode& compiled) {
      return compiled.run({{"model_predict"}}, {rows.data(), 4 * rows.size()}, 20).results;
    };
    const CompiledCode plain(cpu, code.header, code.source);
    CHECK(answers(CompiledCode(cpu, code.header, code.source, {"-O2", "-ffast-math"})) == answers(plain));
    CHECK(std::ranges::count(plain.symbols_of({"model_predict"}), "__aeabi_fsub") == 0);
  }
}
