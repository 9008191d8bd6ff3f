// The search by coarse bins finds the cuts that sorting finds, however a column's values and the targets are spread.
#include "base/float_order.hpp"
#include "sapwood/train/criteria/inside_bin.hpp"
#include "simd/kernels.hpp"
#include "support/training.hpp"

namespace sapwood::testing {
namespace {

using namespace detail;

constexpr u32 n_forms = 12;

/// A value of a column whose spread is hard on bins of equal width. It rises with `x`, which is from 0 up to 1.
float awkward(u32 form, double x) {
  const double forms[n_forms] = {x,
                                 std::tan((x - 0.5) * 3.1415),
                                 std::exp(x * 160 - 80),
                                 x < 0.3   ? x
                                 : x < 0.7 ? 0.5
                                           : x,
                                 x < 0.9 ? 0 : x,
                                 std::floor(x * 200) / 255,
                                 std::floor(x * 3) * 0.7 - 1,
                                 std::floor(x * 2) * 1e4 + x * 0.1,
                                 (x - 0.5) * 6e38,
                                 (x - 0.5) * 1e-41,
                                 x < 0.3 ? -2.5 : 7,
                                 std::floor(std::tan((x - 0.5) * 3.141))};
  return static_cast<float>(forms[form % n_forms]);
}

/// The targets are noise if `seed` is a multiple of 5, and have outliers if it is one of 3.
Table awkward_table(const TableRecipe& recipe, u32 seed) {
  std::mt19937 random(seed);
  const auto unit = [&] { return static_cast<double>(random()) * 0x1p-32; };
  Table table{recipe.columns, recipe.classes};
  for (u32 row = 0; row < recipe.rows; ++row) {
    double signal = 0;
    for (u32 c = 0; c < recipe.columns; ++c) {
      const double x = unit();
      table.features.push_back(recipe.missing && c != 1 && unit() < 0.1 ? NAN : awkward(seed + 3 * c, x));
      signal += seed % 5 == 0 ? 0 : std::fabs(x - 0.4);
    }
    for (u32 output = 0; output < recipe.outputs; ++output) {
      const double value = signal + unit() * (seed % 3 == 0 && unit() < 0.002 ? 1000 : 1);
      table.targets.push_back(recipe.classes == 0 ? value : std::fmod(std::floor(value * 3), recipe.classes));
    }
    if (recipe.weighted) table.weights.push_back(0.01 + std::pow(unit(), 4) * 50);
  }
  return table;
}

/// Against sorting each node's ranks: with the buffered splitter on every kernel, and with the ranked one.
void check_against_sorting(const Table& table, const Parameters& p) {
  const Trained reference = train(table, p, {Kernel::automatic, Strategy::sort});
  REQUIRE(reference.tree().n_splits() > 0);
  const auto check = [&](Kernel kernel, std::size_t cap) {
    INFO(doctest::String(name_of(kernel)), ", cap ", cap);
    const Trained other = train(table, p, {kernel, Strategy::automatic, cap});
    CHECK((other.words == reference.words));
    CHECK((other.statistics == reference.statistics));
  };
  const Shape shape = shape_of(table.view());
  std::size_t cap = plan(shape, p).min_workspace_bytes;
  while (plan(shape, p, {cap}).parts.shrink == nullptr) cap += 4096;
  REQUIRE(bool{plan(shape, p, {cap}).parts.fast.splitter == buffered_splitter});
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel)) check(kernel, cap);
  }
  check(Kernel::automatic, SIZE_MAX);
}

void check_random_options(u32 seed) {
  const std::int8_t signs[] = {1, 0, -1};
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto sometimes = [&] { return random() % 4 == 0; };
  const u32 classes = seed / 10 % 2 == 0 ? 0 : 2 + seed % 7;
  const u32 outputs = classes == 0 && sometimes() ? 2 : 1;
  const Table table = awkward_table({2500, 3, classes, outputs, sometimes(), sometimes()}, seed);
  Parameters p = defaults(Kind::forest, classes == 0 ? Task::regress : Task::classify);
  p.n_estimators = 1;
  p.max_depth = 5;
  p.max_features = Amount::count(2 + seed % 2);
  if (random() % 3 == 0) p.criterion = classes == 0 ? Impurity::poisson : Impurity::entropy;
  if (sometimes()) p.min_samples_leaf = Amount::count(100);
  if (sometimes() && classes <= 2 && outputs == 1) p.monotonic_cst = signs;
  check_against_sorting(table, p);
}

TEST_CASE("coarse bins give the cuts of sorting, on awkward columns") {
  for (u32 seed = 0; seed < 120; ++seed) check_random_options(seed);
}

TEST_CASE("every kernel maps keys to the same coarse bins" * doctest::test_suite("kernels")) {
  std::mt19937 random(0);
  for (u32 form = 0; form < n_forms; ++form) {
    constexpr u32 rows = 37;
    float values[rows];
    u32 entries[rows];
    for (u32 row = 0; row < rows; ++row) {
      values[row] = row == 5 ? NAN : awkward(form, static_cast<double>(random()) * 0x1p-32);
      entries[row] = row;
    }
    const KeyReader reader = KeyReader::of_table(column(values, rows), 0);
    u32 scratch[KeySurvey::survey_words];
    const KeySurvey survey = KeySurvey::of_table(kernels_of(Kernel::scalar), reader, scratch);
    for (const Kernel kernel : all_kernels) {
      if (!is_available(kernel)) continue;
      u32 keys[rows + max_lanes] = {};
      u32 bins[rows + max_lanes];
      reader.load(kernels_of(kernel), entries, UINT32_MAX, rows, keys);
      for (const BinMap& map :
           {map_sample({reader, reader, survey}, keys, 8, 50, 200), map_range(survey.least + 9, survey.greatest, 7)}) {
        bins_of(kernels_of(kernel), map, keys, rows, bins);
        for (u32 row = 0; row < rows; ++row) {
          REQUIRE(keys[row] == key_of(values[row]));
          REQUIRE(bins[row] == bin_of(map, keys[row]));
        }
      }
    }
  }
}

TEST_CASE("coarse bins that come by subtraction give the cuts of sorting") {
  for (u32 seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    const Table table = awkward_table({70'000, 4, 0, 1, seed == 4, seed == 2}, seed);
    Parameters p = defaults(seed % 2 == 0 ? Kind::forest : Kind::boost, Task::regress);
    p.n_estimators = 1;
    p.max_depth = 3;
    if (seed == 0) p.criterion = Impurity::poisson;
    if (seed == 1) p.l2_regularization = 5;
    if (seed == 5) p.min_samples_leaf = Amount::count(9000);
    const Plan planned = plan(shape_of(table.view()), p);
    REQUIRE((planned.extent.keeps_histograms && planned.ranks_bytes != 0));
    CHECK((train(table, p).words == train(table, p, {Kernel::automatic, Strategy::sort}).words));
  }
}

TEST_CASE("flags that are searched side by side give the cuts of sorting") {
  for (u32 seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const u32 classes = seed % 2 * (2 + seed / 2);
    Table table = random_table({400, 150 + seed, classes, 1, seed == 2, seed >= 6, seed == 3}, seed);
    for (std::size_t i = 0; i < table.features.size(); ++i) {
      float& x = table.features[i];
      if (i % table.columns > 5 && !std::isnan(x)) x = x > 0 ? 1 : 0;
    }
    Parameters p = defaults(Kind::tree, classes == 0 ? Task::regress : Task::classify);
    if (seed % 4 == 1) p.min_samples_leaf = Amount::count(3);
    check_against_sorting(table, p);
  }
}

/// Rows in order, as running sums. A class is a row's target.
struct RunningSums {
  RunningSums(bool of_classes, u32 seed) {
    std::mt19937 engine(seed);
    const auto random = [&] { return static_cast<u32>(engine()); };
    const u32 rows = 30 + random() % 200;
    node = sums_in(nullptr, of_classes, of_classes ? 3 : 1);
    before.resize(rows + 1);
    for (u32 row = 0; row < rows; ++row) {
      const u32 weight = 1 + random() % (seed % 2 == 0 ? 3 : 1'000'000);
      const u32 drawn = (random() % 8 + 8 * row / rows) / 6;
      targets.push_back(static_cast<i32>(of_classes ? drawn : (drawn << 20) + (random() >> (4 + random() % 28))));
      Block& next = before[row + 1] = before[row];
      words(&next)[of_classes ? drawn : weight_word] += weight;
      if (!of_classes) output_sum(&next, 0) += i64{weight} * targets.back();
    }
    node.total = &before.back();
    node.weight = weight_of(node, node.total);
    const auto [least, greatest] = std::ranges::minmax(targets);
    if (!of_classes)
      spread = TargetSpread::of(node, static_cast<i32>(output_sum(node.total, 0) / node.weight), least, greatest);
  }

  [[nodiscard]] bool may_reach(const ScoreFunctions& criterion, u32 first, u32 end, float least_bound) const {
    Block bin[2] = {};
    for (u32 row = first; row < end; ++row) {
      bin[0].lanes += before[row + 1].lanes - before[row].lanes;
      if (targets[row] > spread.pivot) bin[1].lanes += before[row + 1].lanes - before[row].lanes;
    }
    return may_reach_for(criterion, node)(node, spread, &before[first], bin, least_bound);
  }

  NodeSums node;
  TargetSpread spread;
  std::vector<Block> before;
  std::vector<i32> targets;
};

TEST_CASE("a bin's bound admits each cut inside it, and closes most bins against the best cut") {
  for (const ScoreFunctions* criterion : {&gini_scores, &entropy_scores, &squared_error_scores, &poisson_scores}) {
    u32 bins = 0;
    u32 open = 0;
    for (u32 seed = 0; seed < 200; ++seed) {
      CAPTURE(seed);
      const RunningSums sums(criterion == &gini_scores || criterion == &entropy_scores, seed);
      const auto rows = static_cast<u32>(sums.targets.size());
      const u32 width = 2 + seed % 5;
      float best = no_bound;
      for (u32 cut = 1; cut < rows; ++cut) {
        const double score = criterion->score(sums.node, &sums.before[cut], weight_of(sums.node, &sums.before[cut]));
        const float least_bound = criterion->least_bound(sums.node, score);
        const u32 first = cut / width * width;
        REQUIRE(sums.may_reach(*criterion, first, std::min(first + width, rows), least_bound));
        best = std::max(best, least_bound);
      }
      for (u32 first = 0; first + width <= rows; first += width, ++bins) {
        open += sums.may_reach(*criterion, first, first + width, best) ? 1 : 0;
      }
    }
    CHECK(open < bins / 2);
  }
}

}  // namespace
}  // namespace sapwood::testing
