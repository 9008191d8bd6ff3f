// The random splitter's tile writes the same bytes as the least workspace, which has no tile.
#include "support/tiles.hpp"

namespace sapwood::testing {
namespace {

void check_random_tile(const Dataset& data, const Parameters& p, bool statistics = true) {
  CHECK(check_tile(detail::random_tile, data, p, statistics));
}

Parameters at_random(Kind kind, std::uint32_t classes) {
  Parameters p = defaults(kind, classes != 0 ? Task::classify : Task::regress);
  p.splitter = Splitter::random;
  p.n_estimators = 2;
  return p;
}

void check_random_tile_with_options(std::uint32_t seed) {
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t count) { return static_cast<std::uint32_t>(random() % count); };
  const auto sometimes = [&] { return below(4) == 0; };
  const std::uint32_t classes[] = {0, 0, 0, 2, 3, 19};
  const TableRecipe recipe{
      40 + below(400), 1 + below(seed % 2 == 0 ? 9 : 40), classes[below(6)], 1, sometimes(), sometimes(), sometimes()};
  Table table = random_table(recipe, seed);
  const Kind tiled_kinds[] = {Kind::extra_trees, Kind::extra_trees, Kind::forest, Kind::boost, Kind::embedding};
  Parameters p = at_random(tiled_kinds[below(5)], recipe.classes);
  p.seed = seed;
  if (p.kind == Kind::embedding) table = {table.columns, 0, table.features, {}, table.weights, table.categorical};
  if (p.kind <= Kind::extra_trees && sometimes())
    p.criterion = recipe.classes != 0 ? Impurity::entropy : Impurity::poisson;
  if (p.kind == Kind::boost && sometimes()) p.l2_regularization = 2;
  if (sometimes()) p.max_depth = 6;
  if (sometimes()) p.min_samples_leaf = Amount::count(3);
  if (sometimes()) p.min_samples_split = Amount::count(7);
  if (sometimes()) p.min_weight_fraction_leaf = 0.004;
  if (sometimes()) p.min_impurity_decrease = 1e-6;
  if (below(2) == 0) p.max_features = Amount::count(1 + below(recipe.columns));
  if (sometimes() && p.task != Task::none) p.max_bins = 2 + below(60);
  check_random_tile(table.view(), p, !sometimes());
}

TEST_CASE("the random splitter's tile, with random options" * doctest::test_suite("kernels")) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) check_random_tile_with_options(seed);
}

TEST_CASE("the random splitter's tile, with more random options") {
  for (std::uint32_t seed = 12; seed < 150; ++seed) check_random_tile_with_options(seed);
}

TEST_CASE("the random splitter's tile, where AdaBoost sees the leaves") {
  for (const std::uint32_t classes : {0U, 3U}) {
    Parameters p = at_random(Kind::adaboost, classes);
    p.max_depth = 6;
    check_random_tile(random_table({300, 6, classes}, 1).view(), p);
  }
}

template <class Cell>
void check_elements(std::uint32_t rows, std::uint32_t columns, int least, int span) {
  std::mt19937 random(rows);
  std::vector<Cell> cells(std::size_t{rows} * columns);
  for (Cell& cell : cells) cell = static_cast<Cell>(least + static_cast<int>(random() % static_cast<unsigned>(span)));
  for (const std::uint32_t classes : {0U, 4U}) {
    const Table table = random_table({rows, 1, classes}, 2);
    Dataset data = table.view();
    data.features = classes == 0 ? row_major(cells.data(), rows, columns) : column_major(cells.data(), rows, columns);
    Parameters p = at_random(Kind::extra_trees, classes);
    p.n_estimators = 1;
    check_random_tile(data, p);
  }
}

TEST_CASE("the random splitter's tile reads every type of element" * doctest::test_suite("kernels")) {
  check_elements<std::uint8_t>(150, 40, 0, 256);
  check_elements<std::int8_t>(150, 9, -3, 5);
  check_elements<std::uint16_t>(150, 9, 0, 257);
  check_elements<std::int16_t>(150, 9, -30000, 60000);
  // Neighbours among these are the same float.
  check_elements<std::int32_t>(150, 9, 1 << 26, 30);
  check_elements<double>(150, 9, 0, 2);
}

TEST_CASE("the random splitter's tile reads large nodes of a wide table by column") {
  for (const float step : {1.0F, 0.5F}) {
    const std::uint32_t rows = 1500;
    const std::uint32_t columns = 360;
    std::mt19937 random(3);
    std::vector<float> cells(std::size_t{rows} * columns);
    for (float& cell : cells) cell = random() % 8 == 0 ? step : 0;
    const Table table = random_table({rows, 1, 2}, 2);
    Dataset data = table.view();
    data.features = column_major(cells.data(), rows, columns);
    check_random_tile(data, at_random(Kind::extra_trees, 2));
  }
}

TEST_CASE("the random splitter's tile, with extreme values, weights and targets" * doctest::test_suite("kernels")) {
  for (const std::uint32_t classes : {0U, 3U}) {
    Table table = random_table({200, 10, classes, 1, true, false, true}, 4);
    const float forms[] = {-0.0F, 0.0F, 0x1p-149F, -0x1p-149F, -0x1p-147F, 3.4e38F, -3.4e38F, 1, 0x1.000002p0F};
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      float* cells = &table.features[std::size_t{row} * table.columns];
      if (classes == 0) table.targets[row] *= std::ldexp(1.0, static_cast<int>(row % 7) * 7);
      table.weights.push_back(std::ldexp(1.1, -static_cast<int>(cells[2]) / 4));
      cells[0] = forms[row % 9];
      cells[3] = forms[row % 5];
      cells[6] = static_cast<float>(row * 7 % 256);
    }
    check_random_tile(table.view(), at_random(Kind::extra_trees, classes));
  }
}

TEST_CASE("the random splitter's tile rescales residuals on either side of 0 where the grower does") {
  // Two outliers set the unit. The other residuals then span about as much as is enough, but reach only half as far.
  for (std::uint32_t step = 0; step < 8; ++step) {
    CAPTURE(step);
    Table table = random_table({60, 1}, step);
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      table.features[row] = static_cast<float>(row < 2 ? 1000 + row : row);
      table.targets[row] = row < 2 ? 2.2 * row - 1.1 : std::sin(row * 2.4) * (0.005 + 0.001 * step);
    }
    Parameters p = at_random(Kind::boost, 0);
    p.l2_regularization = 1e-3;
    p.max_depth = 6;
    check_random_tile(table.view(), p);
  }
}

}  // namespace
}  // namespace sapwood::testing
