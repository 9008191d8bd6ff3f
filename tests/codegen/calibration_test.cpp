// Calibrated probabilities have the runtime's bits, for every link and every form that the passes give its sums.
#include <doctest/doctest.h>

#include "predictor_suite.hpp"
#include "varied_models.hpp"

using namespace sapwood;
using namespace sapwood::testing;

TEST_CASE("calibrated probabilities equal the runtime's") {
  PredictorSuite suite;
  for (std::uint32_t seed = 400; seed < 480; ++seed) {
    ModelRecipe recipe = varied_recipe(seed, 3);
    recipe.calibrated = true;
    const OwnedModel model = random_model(recipe);
    if (model->header().task != Task::classify) continue;
    const Layout layout = all_layouts[seed % std::size(all_layouts)];
    suite.add(
        {model, probing_rows(model, seed), layout, varied_input(seed), {}, "seed " + std::to_string(seed), false});
  }
  (void)suite.run(strict("gcc", {"-O0", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"}));
}
