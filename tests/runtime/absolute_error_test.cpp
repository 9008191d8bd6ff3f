// Trees whose criterion is the absolute error. best_cut_test.cpp compares their cuts with a brute-force search.
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

Parameters absolute_error(const Table& table, Kind kind = Kind::tree) {
  Parameters p = defaults_for(table, kind, kind == Kind::tree ? 1 : 3);
  p.criterion = Impurity::absolute_error;
  return p;
}

TEST_CASE("a leaf of absolute error is the weighted median, or midway at an exact half") {
  Table table{1, 0, {0, 0, 0, 0}, {1, 2, 4, 100}};
  CHECK(train(table, absolute_error(table)).value_at(0) == 3);
  table.weights = {1, 1, 1, 2};
  CHECK(train(table, absolute_error(table)).value_at(0) == 4);
  table.weights = {3, 0, 1, 2};
  CHECK(train(table, absolute_error(table)).value_at(0) == 2.5);
}

TEST_CASE("a huge outlier does not blind the absolute error to the other rows") {
  std::vector<double> targets(101, 1e6);
  for (std::size_t row = 70; row < targets.size(); ++row) targets[row] += 1;
  targets[30] = 1e15;
  const Table table = counting_table(0, targets);
  Parameters p = absolute_error(table);
  p.max_depth = 1;
  const Trained trained = train(table, p);
  CHECK(trained.value_at(69) == 1e6);
  CHECK(trained.value_at(70) == 1e6 + 1);
}

TEST_CASE("where no cut moves a median, the absolute error takes the one that squared error would") {
  // A tenth of the rows are 10, in a band that no side can have a majority of.
  std::vector<double> targets(200, 0);
  std::fill_n(targets.begin() + 120, 20, 10);
  const Table table = counting_table(0, targets);
  const Trained trained = train(table, absolute_error(table));
  CHECK(trained.tree().n_leaves() == 3);
  CHECK(trained.value_at(130) == 10);
}

TEST_CASE("the absolute error orders categories, and keeps monotonic constraints") {
  Table table{1, 0, {}, {}, {}, {1}};
  for (std::uint32_t row = 0; row < 60; ++row) {
    table.features.push_back(static_cast<float>(row % 6));
    table.targets.push_back(row == 1 ? 1e9 : row % 3 == 0 ? 10 : 0);
  }
  Parameters p = absolute_error(table);
  p.max_depth = 1;
  const Trained stump = train(table, p);
  for (std::uint32_t row = 0; row < 6; ++row) CHECK(stump.value(table.row(row)) == (row % 3 == 0 ? 10 : 0));

  const Table wavy = counting_table(0, {1, 5, 2, 2, 7, 3, 9, 4, 4, 8});
  const std::int8_t rising = 1;
  p = absolute_error(wavy);
  p.monotonic_cst = &rising;
  const Trained constrained = train(wavy, p);
  CHECK(constrained.value_at(0) < constrained.value_at(9));
  for (std::uint32_t row = 1; row < 10; ++row)
    CHECK(constrained.value(wavy.row(row - 1)) <= constrained.value(wavy.row(row)));
}

}  // namespace
}  // namespace sapwood::testing
