// Random models, in every layout and input type, give the runtime's bits on both sides of every threshold and on NaN.
#include <doctest/doctest.h>

#include "predictor_suite.hpp"
#include "varied_models.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

PredictorSuite random_suite(std::uint32_t first_seed, std::uint32_t n_models) {
  PredictorSuite suite;
  for (std::uint32_t seed = first_seed; seed < first_seed + n_models; ++seed) {
    const OwnedModel model = random_model(varied_recipe(seed, 5));
    for (const Layout layout : all_layouts) {
      suite.add({model,
                 probing_rows(model, seed),
                 layout,
                 varied_input(seed),
                 {},
                 "seed " + std::to_string(seed),
                 seed % 3 == 0});
    }
  }
  return suite;
}

}  // namespace

TEST_CASE("random models equal the runtime") {
  (void)random_suite(0, 40).run(strict("gcc", {"-O0"}));
  (void)random_suite(100, 30).run(strict("clang++", {"-O0", "-fsanitize=undefined", "-fsanitize-trap=undefined"}));
  (void)random_suite(200, 12).run(strict("g++", {"-O2", "-march=native"}));
}

TEST_CASE("-ffast-math changes no answer") {
  (void)random_suite(300, 12).run(strict("clang", {"-O2", "-ffast-math", "-march=native"}));
}
