// The tile of sorted lists writes the same bytes as the least workspace, which has no tile.
#include "support/tiles.hpp"

namespace sapwood::testing {
namespace {

/// Targets that make nodes rescale, stop early, or tie.
void distort_targets(Table& table, std::uint32_t way) {
  for (std::size_t row = 0; row < table.targets.size(); ++row) {
    double& target = table.targets[row];
    if (way == 0) target = std::floor(target);
    if (way == 1) target = std::exp(std::min(8 * target, 60.0));
    if (way == 2) target += row % 97 == 0 ? 1e13 : 1e6;
    if (way == 3) target = row % 7 == 0 ? 1 : 0;
  }
}

bool check_value_tile_with_options(std::uint32_t seed, std::uint32_t most_rows) {
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t count) { return static_cast<std::uint32_t>(random() % count); };
  const auto sometimes = [&] { return below(4) == 0; };
  const TableRecipe recipe{40 + below(most_rows), 1 + below(19), 0, 1, sometimes(), sometimes(), sometimes()};
  Table table = random_table(recipe, seed);
  distort_targets(table, below(7));
  if (recipe.weighted && sometimes()) {
    for (double& weight : table.weights) weight = std::ldexp(weight, -static_cast<int>(below(60)));
  }
  const Kind drawn_kinds[] = {Kind::tree, Kind::forest, Kind::forest, Kind::boost, Kind::adaboost};
  Parameters p = defaults(drawn_kinds[below(5)], Task::regress);
  p.seed = seed;
  if (p.kind != Kind::tree) p.n_estimators = 2;
  if (traits_of(p.kind).averages && sometimes()) p.criterion = Impurity::poisson;
  p.max_depth = sometimes() ? 9 : unlimited;
  if (sometimes()) p.min_samples_leaf = Amount::count(2 + below(20));
  if (sometimes()) p.min_samples_split = Amount::count(7);
  if (sometimes()) p.min_weight_fraction_leaf = 0.004;
  if (sometimes()) p.min_impurity_decrease = 1e-6;
  if (sometimes()) p.max_features = Amount::count((recipe.columns + 3) / 4);
  if (sometimes()) p.max_bins = 2 + below(60);
  return check_tile(detail::value_tile, table.view(), p, !sometimes());
}

/// Tiles leave some nodes to the splitter, but they must take most.
void check_value_tiles(std::uint32_t first, std::uint32_t count, std::uint32_t most_rows) {
  std::uint32_t spared = 0;
  for (std::uint32_t seed = first; seed < first + count; ++seed)
    spared += check_value_tile_with_options(seed, most_rows) ? 1U : 0U;
  CHECK(2 * spared > count);
}

TEST_CASE("the tile of sorted lists, with random options" * doctest::test_suite("kernels")) {
  check_value_tiles(0, 12, 300);
}

TEST_CASE("the tile of sorted lists, with more random options") { check_value_tiles(12, 150, 700); }

// The heavy rows share a target that is far from the centre, and only one light row differs from them. The scores of
// the cuts between the light rows then differ by less than their own rounding.
TEST_CASE("the screen of a sorted list allows for the rounding of exact scores") {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto usual = static_cast<double>(1'000'000'000 + random() % 1'000'000);
    Table table;
    for (std::uint32_t row = 0; row < 100; ++row) {
      table.features.push_back(static_cast<float>(row));
      table.targets.push_back(row == 0 ? 0 : row == 50 ? usual + 40'000 : usual);
      table.weights.push_back(row < 2 || row == 99 ? static_cast<double>(100'000'000 + random() % 200'000'000) : 1);
    }
    check_tile(detail::value_tile, table.view(), defaults(Kind::tree, Task::regress));
  }
}

}  // namespace
}  // namespace sapwood::testing
