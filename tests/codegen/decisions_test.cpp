// Operating points in every form of the sums, and what a confidence costs.
// SAPWOOD_COST_MODELS=N holds N models a CPU against the bound, and prints each.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

#include "codegen/layouts/table/table_cost.hpp"
#include "host/target/verify.hpp"
#include "sized_models.hpp"

namespace sapwood::testing::decisions_test {
namespace {

constexpr Link class_links[] = {Link::share,   Link::samme,         Link::sigmoid, Link::share,
                                Link::softmax, Link::sigmoid_twice, Link::share};

ModelRecipe classifier_recipe(std::uint32_t seed, std::uint32_t deepest) {
  ModelRecipe recipe = varied_recipe(seed, deepest);
  recipe.link = class_links[seed % std::size(class_links)];
  return recipe;
}

/// In the table layout, with NAME_predict_confidence measured.
Verification verify_confidence(const Model& model, Element input, const Cpu& cpu) {
  std::vector<float> cells = probing_rows(model, 0, static_cast<std::uint32_t>(1 + model.core().size / 500));
  const auto n_rows = static_cast<std::uint32_t>(cells.size() / model.n_features());
  const std::string bytes = input_bytes(cells, input);
  GenerateOptions options{"model", Layout::table, input};
  options.measures_confidence = options.measures_each_function = true;
  return verify(model, plain_description(model), options, cpu,
                Matrix{bytes.data(), input, n_rows, model.n_features(), model.n_features(), 1});
}

}  // namespace

TEST_CASE("labels at an operating point equal the runtime's") {
  PredictorSuite suite;
  for (std::uint32_t seed = 0; seed < 63; ++seed) {
    ModelRecipe recipe = classifier_recipe(seed, 2);
    recipe.n_outputs = std::clamp<std::uint16_t>(recipe.n_outputs, 2, 4);
    if (seed % 2 == 0) recipe.n_stages = 13;  // enough to stop early
    recipe.alarms = true;
    const OwnedModel model = random_model(recipe);
    // Blocks take long to compile, and share NAME_best with the others.
    const Layout layout = seed % 10 == 9 ? Layout::vector : seed % 3 == 0 ? Layout::if_else : Layout::table;
    suite.add({model, probing_rows(model, seed), layout, varied_input(seed), {}, "seed " + std::to_string(seed)});
  }
  (void)suite.run(strict("gcc", {"-O0", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"}));
}

TEST_CASE("table_cost bounds a confidence, which needs no division and no float routine") {
  const char* requested = std::getenv("SAPWOOD_COST_MODELS");
  std::uint32_t seed = 7000;
  for (const char* name : {"cortex-m0", "cortex-m4", "avr", "rv32imc", "x86-64", "aarch64"}) {
    const Cpu cpu = cpu_named(name);
    for (int i = 0; i < (requested != nullptr ? std::stoi(requested) : cpu.bare_metal ? 2 : 1); ++i, ++seed) {
      ModelRecipe recipe = classifier_recipe(seed, 5);
      recipe.calibrated = seed % 4 != 0;
      recipe.alarms = seed % 3 == 0;
      if (seed % 5 == 0 && recipe.link != Link::softmax) recipe.n_outputs = seed % 2 == 0 ? 26 : 130;
      recipe.common_scale = recipe.n_outputs > most_class_scales && seed % 4 != 1;
      const SizedModel sized{random_model(recipe), varied_input(seed)};
      const TableCost bound = table_cost(sized.model, plain_description(sized.model), sized.input, cpu, true);
      const GeneratedCode code = source_for(sized.model, Layout::table, sized.input);
      const CompiledCode compiled(cpu, code.header, code.source);
      const Footprint real = compiled.footprint_of({"model_predict", "model_predict_confidence"});
      const std::vector<float> rows = probing_rows(sized.model, 0, 8);
      const std::string bytes = input_bytes(rows, sized.input);
      const Call call{"model_predict_confidence", Call::Form::percent, 8};
      const std::size_t row_bytes = size_of(sized.input) * sized.model->n_features();
      const std::uint32_t instructions =
          cpu.bare_metal ? compiled.run({call}, {bytes.data(), bytes.size()}, row_bytes).cost->instructions_max : 0;
      const std::string line =
          fmt::format("{} seed {}: {} of {} bytes, {} of {} instructions", name, seed, real.flash_bytes,
                      bound.flash_bytes, instructions, bound.instructions.value_or(0));
      if (requested != nullptr) fmt::print("{}\n", line);
      INFO(line);
      CHECK(real.flash_bytes <= bound.flash_bytes);
      CHECK(instructions <= bound.instructions.value_or(0));
      for (const std::string& symbol : compiled.symbols_of({"model_predict", "model_predict_confidence"})) {
        for (const char* routine : {"div", "float", "sf3", "aeabi_f"}) {
          CHECK_MESSAGE((symbol.starts_with("model_") || symbol.find(routine) == std::string::npos), symbol);
        }
      }
    }
  }
}

TEST_CASE("a confidence adds at most 300 bytes to a table on a Cortex-M4") {
  const ModelRecipe recipes[] = {
      {.link = Link::share, .n_outputs = most_class_scales, .calibrated = true, .alarms = true},
      {.link = Link::share, .n_outputs = 300, .calibrated = true, .common_scale = true, .alarms = true},
      {.link = Link::softmax, .n_outputs = 6, .calibrated = true, .alarms = true},
      {.link = Link::sigmoid}};
  for (const ModelRecipe& recipe : recipes) {
    const Verification result = verify_confidence(random_model(recipe), Element::float32, cpu_named("cortex-m4"));
    CHECK(result.first_mismatch == "");
    const auto added = std::ranges::find(result.function_flash, "model_predict_confidence", &FunctionFlash::function);
    REQUIRE(added != result.function_flash.end());
    CHECK(added->bytes <= 300);
    CHECK(result.flash_bytes == result.function_flash[0].bytes + added->bytes);
  }
}

}  // namespace sapwood::testing::decisions_test
