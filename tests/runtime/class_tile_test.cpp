// The tile of classes writes the bytes that the grower and a splitter do.
#include "support/training.hpp"

namespace sapwood::testing::class_tile {
namespace {

/// The steps that training takes. The grower takes one for each node, and a tile one for a whole subtree.
std::size_t count_steps(const Dataset& data, const Plan& planned, Kernel kernel) {
  GuardedBytes workspace(planned.fast_workspace_bytes);
  GuardedBytes model(planned.max_model_bytes);
  Trainer trainer;
  REQUIRE(trainer.start(planned, data, {workspace, model}, {kernel}).ok());
  std::size_t steps = 0;
  while (trainer.step().running()) ++steps;
  return steps;
}

/// Plans with a tile, from the largest down.
std::vector<std::size_t> caps_with_tiles(const Shape& shape, const Parameters& p) {
  std::vector<std::size_t> caps{SIZE_MAX};
  for (std::size_t cap = plan(shape, p).fast_workspace_bytes;
       plan(shape, p, {cap = cap * 3 / 4}).extent.tile_rows > 0;) {
    caps.push_back(cap);
  }
  return caps;
}

void check_same(const Dataset& data, const Parameters& p, const Trained& reference, const Setup& setup) {
  INFO(doctest::String(name_of(setup.kernel)), ", cap ", setup.workspace);
  const Trained tiled = try_to_train(data, p, setup);
  REQUIRE(tiled.status.ok());
  CHECK((tiled.words == reference.words));
  CHECK((tiled.statistics == reference.statistics));
}

/// Every kernel with the largest tile and with the smallest, and the best kernel with those between.
void check_tiles(const Dataset& data, const Parameters& p) {
  REQUIRE(plan(shape_of(data), p).extent.tile_rows > 0);
  REQUIRE(plan(shape_of(data), p, {0}).extent.tile_rows == 0);
  const Trained reference = try_to_train(data, p, {Kernel::scalar, Strategy::automatic, 0});
  REQUIRE(reference.status.ok());
  const std::vector<std::size_t> caps = caps_with_tiles(shape_of(data), p);
  for (const std::size_t cap : caps) {
    for (const Kernel kernel : all_kernels) {
      const bool is_due = kernel == best_kernel() || cap == caps.front() || cap == caps.back();
      if (is_due && is_available(kernel)) check_same(data, p, reference, {kernel, Strategy::automatic, cap});
    }
  }
}

Parameters forest(std::uint32_t trees = 2) {
  Parameters p = defaults(Kind::forest, Task::classify);
  p.n_estimators = trees;
  return p;
}

Parameters varied(std::mt19937& random, std::uint32_t columns) {
  const auto sometimes = [&] { return random() % 4 == 0; };
  Parameters p = sometimes() ? defaults(Kind::adaboost, Task::classify) : forest();
  p.n_estimators = 2;
  p.seed = random();
  if (p.kind == Kind::adaboost || sometimes()) p.max_depth = 6;
  if (p.kind == Kind::forest && sometimes()) p.bootstrap = false;
  if (sometimes()) p.criterion = Impurity::entropy;
  if (sometimes()) p.min_samples_leaf = Amount::count(2 + static_cast<std::uint32_t>(random() % 6));
  if (sometimes()) p.min_samples_split = Amount::count(7);
  if (sometimes()) p.max_features = Amount::count(sometimes() ? 1 : columns);
  const auto rarely = [&] { return sometimes() ? sometimes() : false; };
  if (rarely()) p.min_weight_fraction_leaf = 0.01;
  if (rarely()) p.min_impurity_decrease = 0.001;
  if (rarely()) p.max_bins = sometimes() ? 300 : 20;
  return p;
}

TEST_CASE("the tile of classes grows whole subtrees in a step" * doctest::test_suite("kernels")) {
  const Table table = random_table({2000, 6, 4}, 1);
  const Dataset data = table.view();
  const Parameters p = forest(1);
  const std::size_t without = count_steps(data, plan(shape_of(data), p, {0}), Kernel::scalar);
  const std::vector<std::size_t> caps = caps_with_tiles(shape_of(data), p);
  const Plan smallest = plan(shape_of(data), p, {caps.back()});
  CHECK(smallest.ranks_bytes == 0);
  CHECK(smallest.extent.tile_rows < 1000);
  for (const Kernel kernel : all_kernels) {
    if (!is_available(kernel)) continue;
    CHECK(count_steps(data, smallest, kernel) < without / 4);
    // With ranks and no vectors, the tile leaves all to the splitter.
    if (kernel != Kernel::scalar) CHECK(count_steps(data, plan(shape_of(data), p), kernel) < without / 10);
  }
}

TEST_CASE("the tile of classes, with random tables and options" * doctest::test_suite("kernels")) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const std::uint32_t classes[] = {2, 3, 7, 20, 45};
    TableRecipe recipe{40 + static_cast<std::uint32_t>(random() % 600), 1 + seed % 11, classes[seed % 5]};
    recipe.missing = random() % 3 == 0;
    recipe.weighted = random() % 3 == 0;
    recipe.categories = random() % 4 == 0;
    const Table table = random_table(recipe, seed);
    CAPTURE(seed);
    Parameters p = varied(random, recipe.columns);
    // The first tree must do better than chance.
    if (p.kind == Kind::adaboost) p.min_impurity_decrease = 0;
    check_tiles(table.view(), p);
  }
}

TEST_CASE("the tile of classes, with enough trees to copy the ranks in order of the classes") {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    TableRecipe recipe{700, 4, 5};
    recipe.missing = recipe.categories = seed % 2 != 0;
    recipe.weighted = seed >= 2;
    Parameters p = forest(6);
    p.bootstrap = seed != 3;
    REQUIRE(detail::is_worth_copying(5, 2, p.n_estimators));
    CAPTURE(seed);
    check_tiles(random_table(recipe, seed).view(), p);
  }
}

TEST_CASE("the tile of classes, with small nodes whose drawn features are often all constant") {
  Table table = random_table({500, 30, 3}, 7);
  std::mt19937 random(7);
  for (float& value : table.features) value = random() % 12 == 0 ? value : 0;
  Parameters p = forest();
  for (const std::uint32_t least : {1U, 3U}) {
    p.min_samples_leaf = Amount::count(least);
    check_tiles(table.view(), p);
  }
}

TEST_CASE("the tile of classes, with more features drawn than it searches at once") {
  Parameters p = forest(1);
  p.max_features = Amount::count(70);
  check_tiles(random_table({200, 90, 3, 1, true}, 2).view(), p);
}

TEST_CASE("the tile of classes, with more classes or greater counts than its entries hold") {
  check_tiles(random_table({900, 4, 400}, 3).view(), forest(1));
  Parameters p = forest();
  for (const std::uint32_t draws : {400U, 12000U, 14500U}) {
    p.max_samples = Amount::count(draws);
    check_tiles(random_table({60, 5, 3}, draws).view(), p);
  }
}

TEST_CASE("the tile of classes, with weights that are scaled afresh") {
  Table table = random_table({400, 5, 3}, 4);
  Parameters p = forest();
  p.bootstrap = false;
  for (const bool whole_numbers : {false, true}) {
    table.weights.clear();
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      const double rough = std::ldexp(1.1, -static_cast<int>(table.row(row)[2]) / 4);
      table.weights.push_back(whole_numbers ? 2 + 2 * (row % 3) + (row == 0 ? 1 : 0) : rough);
    }
    check_tiles(table.view(), p);
  }
}

TEST_CASE("the tile of classes, with features of one byte") {
  const Table table = random_table({700, 5, 4}, 5);
  std::vector<std::uint8_t> features;
  features.reserve(table.features.size());
  for (const float value : table.features) features.push_back(static_cast<std::uint8_t>(std::lround(value * 97)));
  const std::vector<std::uint8_t> labels(table.targets.begin(), table.targets.end());
  check_tiles({row_major(features.data(), 700, 5), column(labels.data(), 700), 4}, forest());
}

TEST_CASE("the tile of classes, with more rows than it holds, and with codes that it reads by row") {
  Parameters p = forest(1);
  p.max_depth = 11;
  for (const TableRecipe& recipe : {TableRecipe{70000, 3, 3}, TableRecipe{2100, 2000, 3}}) {
    const Table table = random_table(recipe, 6);
    check_same(table.view(), p, train(table, p, {Kernel::automatic, Strategy::sort}), {});
  }
}

}  // namespace
}  // namespace sapwood::testing::class_tile
