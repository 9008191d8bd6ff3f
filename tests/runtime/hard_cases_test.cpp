// Small inputs that tree learners are known to get wrong. Each is trained with the most memory and with the least.
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

Trained train_both_ways(const Table& table, const Parameters& p) {
  Trained trained = train(table, p);
  CHECK((train(table, p, {.workspace = 0}).words == trained.words));
  return trained;
}

Trained grow(const Table& table) { return train_both_ways(table, defaults_for(table, Kind::tree)); }

void check_all_right(const Table& table, const Trained& trained) {
  const Model model = trained.model();
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    REQUIRE((*model.trees()).find_leaf(table.row(row)).word == table.targets[row]);
  }
}

TEST_CASE("targets far from 0, or tiny, are told apart") {
  const Trained far = grow(counting_table(0, {1e9, 1e9, 1e9 + 1, 1e9 + 1}));
  CHECK(far.tree().n_leaves() == 2);
  CHECK(far.value_at(0) == 1e9);
  CHECK(far.value_at(3) == 1e9 + 1);

  const Trained tiny = grow(counting_table(0, {1e-9, 3e-9}));
  CHECK(tiny.tree().n_leaves() == 2);
  CHECK(tiny.value_at(0) == near(1e-9));
  CHECK(tiny.value_at(1) == near(3e-9));
}

TEST_CASE("one outlier does not hide the differences between the other targets") {
  const Trained trained = grow(counting_table(0, {1, 1.001, 1.002, 1e25}));
  CHECK(trained.tree().n_leaves() == 4);
  CHECK(trained.value_at(1) == near(1.001));
}

TEST_CASE("a narrow output gets its own mean beside a wide one") {
  const Table table{1, 0, {0, 0, 0, 0}, {0, 1e-6, 1e9, 2e-6, 3e9, 4e-6, 4e9, 9e-6}};
  const Trained trained = grow(table);
  CHECK(trained.value(table.row(0), 0) == near(2e9));
  CHECK(trained.value(table.row(0), 1) == near(4e-6));
}

TEST_CASE("features that are tiny, adjacent or huge are separated") {
  for (const Table& table : {Table{1, 2, {1e-9F, 2e-9F, 8e-9F, 9e-9F}, {0, 0, 1, 1}},
                             Table{1, 2, {0.5F, std::nextafter(0.5F, 1.0F)}, {0, 1}},
                             Table{1, 2, {3e38F, 3.2e38F}, {0, 1}}, Table{1, 2, {-3.4e38F, 3.4e38F}, {0, 1}}}) {
    for (const Splitter splitter : {Splitter::best, Splitter::random}) {
      Parameters p = defaults(Kind::tree);
      p.splitter = splitter;
      const Trained trained = train_both_ways(table, p);
      check_all_right(table, trained);
      CHECK(std::isfinite(bit_cast<float>(trained.tree().splits()[0].threshold)));
    }
  }
}

TEST_CASE("the two zeros are one value") { CHECK(grow({1, 2, {-0.0F, 0.0F}, {0, 1}}).tree().n_leaves() == 1); }

TEST_CASE("a constant target makes one leaf") {
  Table table = random_table({500}, 0);
  std::ranges::fill(table.targets, 3.3);
  const Trained trained = grow(table);
  CHECK(trained.tree().n_leaves() == 1);
  CHECK(trained.node(0).impurity == 0);
  CHECK(trained.value(table.row(0)) == near(3.3));
}

TEST_CASE("fractional weights do not make a pure node look mixed") {
  Table table = random_table({300, 3, 2, 1, false, true}, 1);
  for (std::uint32_t row = 0; row < table.rows(); ++row) table.targets[row] = table.row(row)[0] > 0.1 ? 1 : 0;
  CHECK(grow(table).tree().n_leaves() == 2);
}

TEST_CASE("a cut that gains nothing is taken, so that exclusive or is learnt") {
  const Table table{2, 0, {0, 0, 0, 1, 1, 0, 1, 1}, {0.1, 9, 9, 0.1}};
  const Trained trained = grow(table);
  CHECK(trained.tree().n_leaves() == 4);
  for (std::uint32_t row = 0; row < 4; ++row) CHECK(trained.value(table.row(row)) == near(table.targets[row]));
}

TEST_CASE("every kind can cut between values and missing values") {
  const Table table{1, 2, {7, 7, NAN, NAN}, {0, 0, 1, 1}};
  for (const Kind kind : {Kind::tree, Kind::extra_trees, Kind::boost, Kind::adaboost}) {
    const Trained trained = train_both_ways(table, defaults_for(table, kind));
    CHECK(trained.label_at(7) == 0);
    CHECK(trained.label_at(NAN) == 1);
  }
}

TEST_CASE("where training saw no missing value, one follows the most rows, or goes right") {
  CHECK(grow({1, 2, {1, 2, 3, 9}, {0, 0, 0, 1}}).label_at(NAN) == 0);
  CHECK(grow({1, 2, {1, 2, 3, 9}, {0, 0, 0, 1}, {1, 1, 1, 50}}).label_at(NAN) == 0);
  CHECK(grow({1, 2, {1, 2, 8, 9}, {0, 0, 1, 1}}).label_at(NAN) == 1);
}

TEST_CASE("a tree may be as deep as it has rows") {
  std::vector<double> labels(5000);
  for (std::size_t row = 0; row < labels.size(); ++row) labels[row] = static_cast<double>(row % 2);
  const Table table = counting_table(2, labels);
  const Trained trained = train(table, defaults(Kind::tree));
  CHECK(trained.tree().n_leaves() == 5000);
  check_all_right(table, trained);
}

TEST_CASE("the weights' scale changes no model") {
  for (const Kind kind : {Kind::tree, Kind::forest, Kind::boost, Kind::adaboost}) {
    Table table = counting_table(2, {0, 0, 1, 1});
    const Trained plain = train(table, defaults_for(table, kind));
    for (const double weight : {1e-170, 1e160, 5e-324, 1.7e308}) {
      table.weights.assign(4, weight);
      CHECK((train_both_ways(table, defaults_for(table, kind)).words == plain.words));
    }
  }
}

TEST_CASE("a row of tiny weight still gets its leaf") {
  const Table table{1, 2, {0, 1, 2}, {0, 1, 0}, {1e200, 1e-200, 1e-100}};
  check_all_right(table, grow(table));
}

TEST_CASE("one boosted stump, worked by hand") {
  const Table values = counting_table(0, {100, 104});
  Parameters p = defaults_for(values, Kind::boost);
  p.learning_rate = 0.5;
  const Trained regressor = train_both_ways(values, p);
  CHECK(regressor.value_at(0) == 101);
  CHECK(regressor.value_at(1) == 103);

  const Table labels = counting_table(2, {0, 1});
  p = defaults_for(labels, Kind::boost);
  p.learning_rate = 1;
  const Trained classifier = train_both_ways(labels, p);
  CHECK(score(classifier, labels.row(0)) == -2);
  CHECK(score(classifier, labels.row(1)) == 2);
  CHECK(probability(classifier, labels.row(1), 1) == near(0.880797, 1e-4));
}

TEST_CASE("robust losses learn from one row among many that are already met") {
  for (const double last : {10.0, -10.0}) {
    const Table few = counting_table(0, {0, 0, 0, last});
    Parameters p = defaults_for(few, Kind::boost, 100);
    p.loss = Loss::absolute_error;
    const Trained absolute = train_both_ways(few, p);
    CHECK(absolute.value_at(2) == 0);
    CHECK(absolute.value_at(3) == near(last, 1e-4));

    Table many = counting_table(0, std::vector<double>(20));
    many.targets.back() = last;
    p.loss = Loss::huber;
    CHECK(train_both_ways(many, p).value_at(19) == near(last, 1e-4));
  }
}

TEST_CASE("one round of AdaBoost, worked by hand") {
  const Table table{1, 3, {0, 0, 0, 1, 1, 2}, {0, 0, 0, 1, 1, 2}};
  const Trained trained = train_both_ways(table, defaults_for(table, Kind::adaboost));
  const double unit = trained.model().header().weight_unit;
  CHECK(trained.tree().header().weight * unit == near(std::log(10), 1e-4));
  CHECK(probability(trained, table.row(0), 0) == near(0.514209, 1e-4));
  CHECK(probability(trained, table.row(0), 1) == near(0.242895, 1e-4));
  CHECK(probability(trained, table.row(0), 2) == near(0.242895, 1e-4));
}

TEST_CASE("one row, or one class, makes a constant model of every kind") {
  for (const Table& table : {counting_table(0, {5}), counting_table(1, {0, 0, 0}), counting_table(3, {1, 1})}) {
    for (const Kind kind : {Kind::tree, Kind::forest, Kind::extra_trees, Kind::boost, Kind::adaboost}) {
      const Trained trained = train_both_ways(table, defaults_for(table, kind, kind == Kind::tree ? 1 : 3));
      CHECK((table.classes != 0 ? trained.label_at(9) : trained.value_at(9)) == table.targets[0]);
      if (table.classes != 0) CHECK(probability(trained, table.row(0), trained.label_at(9)) > 0.5);
    }
  }
}

}  // namespace
}  // namespace sapwood::testing
