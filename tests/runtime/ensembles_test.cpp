// Weights and draws in forests, continued training, AdaBoost, isolation forests and embeddings.
#include <set>

#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

TEST_CASE("whole-numbered weights train as repeated rows do") {
  for (const std::uint32_t classes : {0U, 4U}) {
    Table weighted = random_table({100, 5, classes}, 3);
    Table repeated{5, classes};
    for (std::uint32_t row = 0; row < weighted.rows(); ++row) {
      weighted.weights.push_back(row % 4);
      for (std::uint32_t copy = 0; copy < row % 4; ++copy) {
        repeated.features.insert(repeated.features.end(), weighted.row(row), weighted.row(row) + 5);
        repeated.targets.push_back(weighted.targets[row]);
      }
    }
    // The bytes may differ, since a missing value follows the child with more rows.
    for (const Kind kind : {Kind::tree, Kind::extra_trees, Kind::boost}) {
      const Parameters p = defaults_for(weighted, kind, kind == Kind::tree ? 1 : 3);
      const Trained models[] = {train(weighted, p), train(repeated, p)};
      for (std::uint32_t row = 0; row < weighted.rows(); ++row) {
        const auto answer = [&](const Trained& trained) {
          return classes != 0 ? probability(trained, weighted.row(row), 0) : trained.value(weighted.row(row));
        };
        REQUIRE(answer(models[0]) == answer(models[1]));
      }
    }
  }
}

TEST_CASE("class weights multiply the rows' weights") {
  const double by_class[] = {0.5, 0, 4};
  for (const Kind kind : {Kind::tree, Kind::forest, Kind::boost, Kind::adaboost}) {
    Table table = random_table({80, 4, 3, 1, false, true}, 5);
    const Parameters plain = defaults_for(table, kind, kind == Kind::tree ? 1 : 3);
    Parameters p = plain;
    p.class_weight = ClassWeight::given;
    p.class_weights = by_class;
    const Trained given = train(table, p);
    for (std::uint32_t row = 0; row < table.rows(); ++row)
      table.weights[row] *= by_class[static_cast<int>(table.targets[row])];
    CHECK((given.words == train(table, plain).words));
  }
}

TEST_CASE("balancing evens out rows in a tree, weights in a forest, or each tree's draw") {
  Table table{1, 2, std::vector<float>(60), std::vector<double>(60)};
  std::fill_n(table.targets.begin(), 15, 1);
  const auto share = [&](Kind kind, ClassWeight rule, bool bootstrap) {
    Parameters p = defaults_for(table, kind);
    p.class_weight = rule;
    p.bootstrap = bootstrap;
    return probability(train(table, p), table.row(0), 1);
  };
  CHECK(share(Kind::forest, ClassWeight::balanced_subsample, true) == near(0.5, 1e-4));
  CHECK(share(Kind::forest, ClassWeight::balanced, true) != near(0.5, 1e-2));
  for (const double label : table.targets) table.weights.push_back(label == 1 ? 3 : 1);
  CHECK(share(Kind::tree, ClassWeight::balanced, false) == near(0.75, 1e-4));
  CHECK(share(Kind::forest, ClassWeight::balanced, false) == near(0.5, 1e-4));
}

TEST_CASE("a bootstrap draws max_samples rows, with replacement") {
  const Table table = random_table({1000, 1}, 0);
  Parameters p = defaults_for(table, Kind::forest);
  p.max_depth = 1;
  for (const auto& [amount, draws] : {std::pair{Amount::all(), 1000.0},
                                      {Amount::count(301), 301.0},
                                      {Amount::fraction(0.2509), 250.0},
                                      {Amount::fraction(3), 3000.0}}) {
    p.max_samples = amount;
    const NodeFigures root = figures_of(train(table, p), false)[0];
    CHECK(root.weight == draws);
    CHECK(root.rows == near(1000 * (1 - std::exp(-draws / 1000)), 0.06));
  }
}

TEST_CASE("a bootstrap draws in proportion to the weights, and a tree weighs a row by its count") {
  // The first class has a tenth of the rows, and half of the weight.
  Table table{1, 2, std::vector<float>(2000), std::vector<double>(2000, 1)};
  std::fill_n(table.targets.begin(), 200, 0);
  Parameters p = defaults_for(table, Kind::forest);
  const double by_class[] = {9e-5, 1e-5};
  SUBCASE("of rows") {
    for (const double label : table.targets) table.weights.push_back(by_class[static_cast<int>(label)]);
  }
  SUBCASE("of classes") {
    p.class_weight = ClassWeight::given;
    p.class_weights = by_class;
  }
  const Trained trained = train(table, p);
  CHECK(probability(trained, table.row(0), 0) == near(0.5, 0.07));
  const NodeFigures root = figures_of(trained)[0];
  CHECK(root.weight == 2000);
  CHECK(root.rows == near(200 * (1 - std::exp(-1000.0 / 200)) + 1800 * (1 - std::exp(-1000.0 / 1800)), 0.04));
}

TEST_CASE("equal weights give a forest the draws of no weights") {
  for (const std::uint32_t classes : {0U, 3U}) {
    Table table = random_table({150, 5, classes}, 4);
    const Parameters p = defaults_for(table, Kind::forest, 3);
    const Trained plain = train(table, p);
    table.weights.assign(150, 0.1);
    CHECK((train(table, p).words == plain.words));
  }
}

TEST_CASE("a heavy row may be drawn more often than its entry has bits to count") {
  Table table{1, 0, std::vector<float>(70'000), std::vector<double>(70'000), std::vector<double>(70'000, 1)};
  table.targets[5] = 1;
  table.weights[5] = 3 * 69'999;
  const Trained trained = train(table, defaults_for(table, Kind::forest));
  CHECK(figures_of(trained)[0].weight == 70'000);
  CHECK(trained.value_at(0) == near(0.75, 0.01));
}

TEST_CASE("a row of weight 0 is never drawn") {
  Table table = counting_table(0, {1, 2, 3, 4});
  table.weights = {0, 0, 1, 0};
  CHECK(train(table, defaults_for(table, Kind::forest, 30)).value_at(0) == 3);
}

TEST_CASE("continuing a model in its own buffer gives the bytes of one longer run") {
  for (const std::uint32_t classes : {0U, 2U, 3U}) {
    const Table table = random_table({90, 5, classes, 1, true, classes == 2, true}, classes);
    for (const Kind kind : {Kind::forest, Kind::extra_trees, Kind::boost}) {
      Parameters p = defaults_for(table, kind, 5);
      p.max_features = Amount::count(2);
      p.subsample = 0.8;
      if (classes == 0) p.loss = Loss::huber;
      const Trained whole = train(table, p);
      p.n_estimators = 2;
      std::vector<std::uint32_t> words = train(table, p).words;
      words.resize(whole.words.size());
      const Bytes buffer{words.data(), words.size() * 4};
      Model old;
      REQUIRE(old.open(buffer).ok());

      p.n_estimators = 3;
      const Plan planned = plan(shape_of(table.view()), p);
      GuardedBytes workspace(planned.min_workspace_bytes);
      Trainer trainer;
      REQUIRE(trainer.start(planned, table.view(), {workspace, buffer}, {.resume = &old}).ok());
      REQUIRE(trainer.run().ok());
      CHECK((words == whole.words));
    }
  }
}

TEST_CASE("a forest's tree depends on its number and the seed, and not on the other trees") {
  const Table table = random_table({60, 5, 2}, 0);
  Parameters p = defaults_for(table, Kind::forest, 3);
  const Trained whole = train(table, p);
  p.n_estimators = 1;
  p.first_tree = 2;
  CHECK((words_of(train(table, p).tree().block()) == words_of(trees_of(whole)[2].block())));
  p.seed = 1;
  CHECK((words_of(train(table, p).tree().block()) != words_of(trees_of(whole)[2].block())));
}

TEST_CASE("AdaBoost ends with a perfect tree, which outvotes the others") {
  // Random cuts take a few tries to get every row right.
  const Table table = counting_table(2, {0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1});
  Parameters p = defaults_for(table, Kind::adaboost, 50);
  p.splitter = Splitter::random;
  p.max_depth = 4;
  const Trained trained = train(table, p);
  const std::vector<Tree> trees = trees_of(trained);
  REQUIRE((trees.size() > 1 && trees.size() < 50));
  std::uint32_t others = 0;
  for (std::size_t i = 0; i + 1 < trees.size(); ++i) others += trees[i].header().weight;
  CHECK(trees.back().header().weight > others);
  for (std::uint32_t row = 0; row < table.rows(); ++row) CHECK(trained.label(table.row(row)) == table.targets[row]);
}

TEST_CASE("AdaBoost regression weighs a tree by its mean loss") {
  const Table table = random_table({100, 2}, 1);
  for (const Loss loss : {Loss::linear, Loss::square, Loss::exponential}) {
    Parameters p = defaults_for(table, Kind::adaboost);
    p.loss = loss;
    p.learning_rate = 0.5;
    const Trained trained = train(table, p);
    std::vector<double> errors;
    for (const std::uint32_t row : all_rows(table))
      errors.push_back(std::fabs(trained.value(table.row(row)) - table.targets[row]));
    double mean = 0;
    for (const double error : errors) {
      const double part = error / std::ranges::max(errors);
      mean += (loss == Loss::linear ? part : loss == Loss::square ? part * part : 1 - std::exp(-part)) / 100;
    }
    const double unit = trained.model().header().weight_unit;
    CHECK(trained.tree().header().weight * unit == near(0.5 * std::log((1 - mean) / mean), 1e-4));
    CHECK(figures_of(trained, false)[0].weight == 100);
  }
}

double expected_path(double rows) {
  return rows <= 2 ? rows - 1 : 2 * (std::log(rows - 1) + 0.5772156649) - 2 * (rows - 1) / rows;
}

double anomaly(const Trained& trained, const float* row) {
  return trained.predict(row, [](const Prediction& p) { return p.anomaly_score(); });
}

bool is_outlier(const Trained& trained, const float* row) {
  return trained.predict(row, [](const Prediction& p) { return p.inlier_sign(); }) < 0;
}

TEST_CASE("an isolation score is 2 to the minus mean path over the expected path") {
  // Every tree cuts the odd row off, and can do no more.
  Table table{1, 0, std::vector<float>(20)};
  table.features[0] = 5;
  const Trained trained = train(table, defaults_for(table, Kind::isolation, 7));
  CHECK(anomaly(trained, table.row(0)) == near(std::exp2(-1 / expected_path(20)), 1e-4));
  CHECK(anomaly(trained, table.row(1)) == near(std::exp2(-(1 + expected_path(19)) / expected_path(20)), 1e-4));
  CHECK((is_outlier(trained, table.row(0)) && !is_outlier(trained, table.row(1))));
}

TEST_CASE("an isolation tree takes 256 distinct rows, and contamination sets the part called outliers") {
  const Table table{3, 0, random_table({400, 3}, 0).features};
  Parameters p = defaults_for(table, Kind::isolation, 10);
  for (const double contamination : {0.01, 0.2}) {
    p.contamination = contamination;
    const Trained trained = train(table, p);
    CHECK(trained.node(0).rows == 256);
    const auto outliers =
        std::ranges::count_if(all_rows(table), [&](auto row) { return is_outlier(trained, table.row(row)); });
    CHECK(std::fabs(static_cast<double>(outliers) - 400 * contamination) <= 1);
  }
}

TEST_CASE("an embedding has a column for each leaf, and each is some row's") {
  const Table table{4, 0, random_table({150, 4, 0, 1, true}, 0).features};
  const Trained trained = train(table, defaults_for(table, Kind::embedding, 4));
  const Model model = trained.model();
  std::set<std::pair<std::uint32_t, std::uint32_t>> columns_by_node;
  std::set<std::uint32_t> used;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    std::uint32_t columns[4];
    find_columns(model, table.row(row), columns);
    CHECK(std::ranges::is_sorted(columns));
    used.insert(columns, columns + 4);
    columns_by_node.emplace((*model.trees()).find_leaf(table.row(row)).node, columns[0]);
  }
  CHECK(used.size() == n_columns(model));
  CHECK(*used.rbegin() == n_columns(model) - 1);
  CHECK(std::ranges::is_sorted(columns_by_node, {}, [](const auto& pair) { return pair.second; }));
  for (const Tree tree : model.trees()) CHECK((tree.n_leaves() > 5 && tree.n_leaves() <= 32));
}

}  // namespace
}  // namespace sapwood::testing
