// What a predictor must not bring into firmware.
#include <doctest/doctest.h>

#include "host/target/compiled_code.hpp"
#include "predictor_suite.hpp"
#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

OwnedModel stumps(Link link, std::uint32_t n_stages, std::uint16_t n_outputs = 3) {
  ModelRecipe recipe;
  recipe.link = link;
  recipe.n_stages = n_stages;
  recipe.n_outputs = n_outputs;
  recipe.max_depth = 1;
  recipe.leaf_percent = 0;
  return random_model(recipe);
}

}  // namespace

TEST_CASE("a boosted classifier's label links for Cortex-M0 with no library at all") {
  for (const Layout layout : all_layouts) {
    for (const OwnedModel& model : {stumps(Link::sigmoid, 20), stumps(Link::softmax, 2, 26)}) {
      const GeneratedCode code = source_for(model, layout);
      const ScratchDirectory directory;
      directory.write(CompiledCode::header_name, code.header);
      directory.write("predictor.c", code.source);
      const ProcessResult linked = directory.run(
          strict("arm-none-eabi-gcc", {"-mcpu=cortex-m0", "-mthumb", "-Os", "-ffunction-sections", "-nostdlib",
                                       "-Wl,--gc-sections,-e,model_predict", "predictor.c"}));
      CHECK_MESSAGE(linked.status == 0, std::string(name_of(layout)), ": ", linked.output);
    }
  }
}

TEST_CASE("500 stumps take the stack of 10 but for saved registers, no RAM and no double arithmetic") {
  const std::vector<float> row(5);
  for (const Layout layout : all_layouts) {
    std::vector<std::uint32_t> stack;
    for (const std::uint32_t n_stages : {10U, 500U}) {
      const GeneratedCode code = source_for(stumps(Link::identity, n_stages), layout);
      const CompiledCode compiled(cpu_named("cortex-m4"), code.header, code.source);
      CHECK(compiled.footprint("model_predict").ram_bytes == 0);
      for (const std::string& symbol : compiled.symbols_of({"model_predict"})) CHECK(!symbol.starts_with("__aeabi_"));
      stack.push_back(compiled.run({{"model_predict"}}, {row.data(), 20}, 20).cost->stack_bytes);
    }
    // A table's loop is the same code for both. With more trees, if-else may save more of r4 to r11, and the vector
    // layout may also spill some.
    const std::uint32_t registers = layout == Layout::table ? 0 : layout == Layout::if_else ? 8 : 12;
    CHECK_MESSAGE(stack[1] <= stack[0] + 4 * registers, std::string(name_of(layout)));
  }
}
