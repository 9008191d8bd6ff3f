// What shapes one tree: stopping rules, pruning, constraints, bins and categories.
#include <set>

#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

template <class Figure>
double least_of(const std::vector<NodeFigures>& nodes, Figure figure) {
  return std::ranges::min(nodes, {}, figure).*figure;
}

/// The impurity that is left in the first tree's leaves.
double risk_of(const Trained& trained) {
  double loss = 0;
  double weight = 0;
  for (const NodeFigures& leaf : figures_of(trained)) {
    loss += leaf.weight * leaf.impurity;
    weight += leaf.weight;
  }
  return loss / weight;
}

TEST_CASE("limits on depth, rows and weight are reached and not passed") {
  const Table table = random_table({400, 5, 0, 1, true, true}, 1);
  for (const std::uint32_t max_leaf_nodes : {unlimited, 1000U}) {
    const auto grow = [&](auto Parameters::*field, auto value) {
      Parameters p = defaults(Kind::tree, Task::regress);
      p.max_leaf_nodes = max_leaf_nodes;
      p.*field = value;
      return train(table, p);
    };
    CHECK(grow(&Parameters::max_depth, 3U).tree().n_leaves() == 8);
    CHECK(least_of(figures_of(grow(&Parameters::min_samples_leaf, Amount::count(7))), &NodeFigures::rows) == 7);
    // A fraction is of all rows, those of weight 0 too, and is rounded up.
    CHECK(least_of(figures_of(grow(&Parameters::min_samples_leaf, Amount::fraction(0.011))), &NodeFigures::rows) == 5);

    const Trained by_split = grow(&Parameters::min_samples_split, Amount::count(6));
    CHECK(least_of(figures_of(by_split, false), &NodeFigures::rows) == 6);
    for (const NodeFigures& leaf : figures_of(by_split)) CHECK(leaf.rows < 6);

    const double floor = 0.03 * weight_of(table, all_rows(table));
    const double lightest =
        least_of(figures_of(grow(&Parameters::min_weight_fraction_leaf, 0.03)), &NodeFigures::weight);
    CHECK((lightest >= floor * (1 - 1e-6) && lightest < floor * 1.1));
  }
}

TEST_CASE("min_impurity_decrease admits a gain of just that size, at any scale") {
  for (const double scale : {1.0, 1e-12, 1e12}) {
    // The root's cut gains 121 / 4, and the cut of the right half 2 / 4.
    const Table table = counting_table(0, {0, 0, 10 * scale, 12 * scale});
    Parameters p = defaults(Kind::tree, Task::regress);
    for (const auto& [least, leaves] : {std::pair{0.4999, 3U}, {0.5001, 2U}, {30.24, 2U}, {30.26, 1U}}) {
      p.min_impurity_decrease = least * scale * scale;
      CHECK(train(table, p).tree().n_leaves() == leaves);
    }
  }
  Parameters p = defaults(Kind::tree);
  p.min_impurity_decrease = 0.5;
  CHECK(train(counting_table(2, {0, 1}), p).tree().n_leaves() == 2);
}

TEST_CASE("best-first growth splits the leaf that gains most, and of equals the older") {
  Parameters p = defaults(Kind::tree, Task::regress);
  p.max_leaf_nodes = 3;
  const Trained unequal = train(counting_table(0, {0, 2, 100, 104}), p);
  CHECK((unequal.value_at(0) == 1 && unequal.value_at(3) == 104));
  const Trained equal = train(counting_table(0, {0, 2, 100, 102}), p);
  CHECK((equal.value_at(0) == 0 && equal.value_at(3) == 101));
  p.max_leaf_nodes = 17;
  CHECK(train(random_table({}, 0), p).tree().n_leaves() == 17);
}

TEST_CASE("constant features do not end a node's search, and ties favour no feature") {
  Table table{6, 2, std::vector<float>(12), {0, 1}};
  table.features[7] = table.features[10] = 1;
  for (const Amount max_features : {Amount::count(1), Amount::all()}) {
    Parameters p = defaults_for(table, Kind::forest, 200);
    p.bootstrap = false;
    p.max_features = max_features;
    const Trained trained = train(table, p);
    int first = 0;
    for (const Tree tree : trees_of(trained)) {
      REQUIRE(tree.n_splits() == 1);
      first += tree.splits()[0].feature() == 1 ? 1 : 0;
    }
    CHECK(std::abs(first - 100) < 25);
  }
}

/// The least risk + alpha x leaves of any pruning of the subtree at `node`, which is split number `split` or a leaf.
double least_cost(const Trained& full, Tree tree, double alpha, std::uint32_t node = 0, std::uint32_t split = 0) {
  const double as_leaf =
      full.node(node).impurity * full.units().impurity * full.node(node).weight / full.node(0).weight;
  if (is_leaf(tree, node)) return as_leaf + alpha;
  const std::uint32_t* children = tree.splits()[split].child;
  return std::min(as_leaf + alpha, least_cost(full, tree, alpha, 2 * split + 1, children[0]) +
                                       least_cost(full, tree, alpha, 2 * split + 2, children[1]));
}

TEST_CASE("pruning leaves the subtree of least cost, with the right leaves") {
  for (const std::uint32_t classes : {0U, 3U}) {
    const Table table = random_table({150, 5, classes, 1, true, true}, classes);
    Parameters p = defaults_for(table, Kind::tree);
    const Trained full = train(table, p);
    std::uint32_t leaves = full.tree().n_leaves();
    for (const double alpha : {1e-4 + 2e-3 * classes, 2e-3 + 4e-3 * classes, 1.0}) {
      p.ccp_alpha = alpha;
      const Trained pruned = train(table, p);
      CHECK(pruned.tree().n_leaves() < leaves);
      leaves = pruned.tree().n_leaves();
      CHECK(risk_of(pruned) + alpha * leaves == near(least_cost(full, full.tree(), alpha), 1e-5));

      const auto elsewhere = [&](std::uint32_t row) {
        return pruned.tree().find_leaf(table.row(row)).node != pruned.tree().find_leaf(table.row(0)).node;
      };
      Rows rows = all_rows(table);
      std::erase_if(rows, elsewhere);
      CHECK((classes != 0 ? probability(pruned, table.row(0), 0) : pruned.value(table.row(0))) ==
            doctest::Approx(mean_of(table, rows, 0)).epsilon(1e-4));
    }
    CHECK(leaves == 1);
  }
}

/// How often the prediction moves against `sign`, and with it, as some rows' `feature` sweeps its range.
std::pair<int, int> sweep(const Trained& trained, const Table& table, std::uint32_t feature, int sign) {
  const auto predict = [&](const float* x) {
    return table.classes != 0 ? probability(trained, x, 1) : trained.value(x);
  };
  std::pair<int, int> moves;
  for (std::uint32_t row = 0; row < 10; ++row) {
    std::vector<float> x(table.row(row), table.row(row) + table.columns);
    double last = NAN;
    for (float part = 0; part <= 1; part += 0x1p-4F) {
      x[feature] = feature == 0 ? part - 0.5F : part * 300;
      const double now = predict(x.data()) * sign;
      moves.first += now < last ? 1 : 0;
      moves.second += now > last ? 1 : 0;
      last = now;
    }
  }
  return moves;
}

TEST_CASE("monotonic constraints hold") {
  const std::int8_t signs[] = {1, 0, -1};
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const Table table = random_table({200, 3, seed % 2 * 2, 1, seed >= 4, seed >= 6}, seed);
    Parameters p = defaults_for(table, seed % 4 < 2 ? Kind::forest : Kind::extra_trees, 3);
    if (seed == 4) p.criterion = Impurity::poisson;
    if (seed == 5) p.max_leaf_nodes = 30;
    CHECK(sweep(train(table, p), table, 2, -1).first > 0);
    p.monotonic_cst = signs;
    const Trained trained = train(table, p);
    const auto rising = sweep(trained, table, 0, 1);
    const auto falling = sweep(trained, table, 2, -1);
    CHECK(rising.first + falling.first == 0);
    CHECK(rising.second + falling.second > 0);
  }
}

TEST_CASE("with a bin for every value, max_bins changes nothing") {
  for (const Kind kind : {Kind::forest, Kind::extra_trees, Kind::boost}) {
    const Table table = random_table({120, 5, kind == Kind::forest ? 3U : 0U, 1, true, false, true}, 4);
    Parameters p = defaults_for(table, kind, 3);
    const Trained exact = train(table, p);
    p.max_bins = 120;
    CHECK((train(table, p).words == exact.words));
  }
}

/// A full tree on distinct targets has a leaf for each bin.
std::multiset<std::uint32_t> bin_sizes(const std::vector<float>& values, std::uint32_t max_bins) {
  const Table table{1, 0, values, {values.begin(), values.end()}};
  Parameters p = defaults(Kind::tree, Task::regress);
  p.max_bins = max_bins;
  std::multiset<std::uint32_t> sizes;
  for (const NodeFigures& leaf : figures_of(train(table, p))) sizes.insert(leaf.rows);
  return sizes;
}

TEST_CASE("bins hold equal numbers of rows, and a dominant value takes just one") {
  std::vector<float> values(300);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::exp(static_cast<float>(i) / 20);
  CHECK(bin_sizes(values, 10).count(30) == 10);
  for (const float dominant : {0.0F, values[149], 1e20F}) {
    std::vector<float> skewed = values;
    skewed.resize(3000, dominant);
    const auto sizes = bin_sizes(skewed, 11);
    REQUIRE(sizes.size() == 11);
    CHECK(*sizes.rbegin() == (dominant == values[149] ? 2701 : 2700));
    CHECK((*sizes.begin() >= 29 && *std::next(sizes.rbegin()) <= 30));
  }
}

TEST_CASE("one categorical cut parts any two sets, and other categories go with the missing values") {
  Table table{1, 2, {0, 255, 3, 3, 7, 200, 200}, {0, 0, 1, 1, 0, 1, 1}, {}, {1}};
  const auto check = [&](std::uint32_t others) {
    const Trained trained = train(table, defaults(Kind::tree));
    CHECK(trained.tree().n_splits() == 1);
    for (std::uint32_t row = 0; row < table.rows(); ++row) CHECK(trained.label(table.row(row)) == table.targets[row]);
    for (const float x : {NAN, 1.0F, 254.0F, 256.0F, -1.0F, 0.5F}) CHECK(trained.label_at(x) == others);
  };
  check(1);
  table.features.push_back(NAN);
  for (const std::uint32_t label : {0U, 1U}) {
    table.targets.resize(7);
    table.targets.push_back(label);
    check(label);
  }
}

TEST_CASE("with many classes, each class's own order of the categories is tried") {
  for (const std::uint32_t largest : {0U, 1U, 2U}) {
    Table table{1, 3, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 0, 1, 2}, {}, {1}};
    for (const double label : table.targets) table.weights.push_back(label == largest ? 5 : 1);
    Parameters p = defaults(Kind::tree);
    p.max_depth = 1;
    CHECK(probability(train(table, p), table.row(largest), largest) == 1);
  }
}

TEST_CASE("of very many classes or outputs, those that matter most order the categories") {
  // Class 17 has every third of 60 categories to itself, and 40 light classes share the others.
  Table classes{1, 40, {}, {}, {}, {1}};
  Table outputs{1, 0, {}, {}, {}, {1}};
  for (std::uint32_t row = 0; row < 600; ++row) {
    const std::uint32_t category = row % 60;
    classes.features.push_back(static_cast<float>(category));
    classes.targets.push_back(category % 3 == 0 ? 17 : (18 + row * 7 % 39) % 40);
    for (std::uint32_t k = 0; k < 20; ++k) {
      outputs.targets.push_back(k == 17 ? (category % 3 == 0 ? 100 : 0) : (category * k) % 7);
    }
  }
  outputs.features = classes.features;
  Parameters p = defaults(Kind::tree);
  p.max_depth = 1;
  const Trained classifier = train(classes, p);
  p = defaults(Kind::tree, Task::regress);
  p.max_depth = 1;
  const Trained regressor = train(outputs, p);
  for (std::uint32_t row = 0; row < 60; ++row) {
    CHECK(probability(classifier, classes.row(row), 17) == (row % 3 == 0 ? 1 : 0));
    CHECK(regressor.value(outputs.row(row), 17) == (row % 3 == 0 ? 100 : 0));
  }
}

TEST_CASE("an evenly split leaf gives one half, and a nearly even one keeps its winner") {
  for (const std::uint32_t bits : {0U, 4U, 8U}) {
    Parameters p = defaults(Kind::tree);
    p.leaf_bits = bits;
    const float x = 0;
    CHECK(probability(train({1, 2, {0, 0}, {0, 1}}, p), &x, 1) == 0.5);
    CHECK(probability(train({1, 3, {0, 0}, {0, 2}}, p), &x, 2) == 0.5);
    CHECK(train({1, 2, {0, 0}, {0, 1}, {1, 1.000001}}, p).label_at(0) == 1);
    CHECK(probability(train({1, 2, {0, 0}, {0, 1}, {1.000001, 1}}, p), &x, 0) > 0.5);
  }
}

TEST_CASE("leaves keep a class, or probabilities or values to the bits asked for") {
  const Table table{1, 3, std::vector<float>(10), {0, 1, 1, 1, 1, 1, 1, 2, 2, 2}};
  Parameters p = defaults(Kind::tree);
  CHECK(probability(train(table, p), table.row(0), 1) == near(0.6, 1e-4));
  p.leaf_bits = 2;
  CHECK(probability(train(table, p), table.row(0), 1) == near(2.0 / 3, 1e-4));
  p.voting = Voting::hard;
  const Trained hard = train(table, p);
  CHECK(probability(hard, table.row(0), 1) == 1);
  CHECK(hard.tree().header().pool_words == 0);

  // Rounding to few bits does not cost the heaviest class its lead.
  p = defaults(Kind::tree);
  p.leaf_bits = 2;
  CHECK(train({1, 3, {0, 0, 0}, {0, 1, 2}, {1, 1, 1.01}}, p).label_at(0) == 2);

  const Table values = counting_table(0, {0, 10.4, 63});
  p = defaults(Kind::tree, Task::regress);
  p.leaf_bits = 4;
  CHECK(train(values, p).value_at(1) == 12);
  p.leaf_bits = 8;
  CHECK(train(values, p).value_at(1) == 10.5);
}

}  // namespace
}  // namespace sapwood::testing
