// The public criterion, against the definitions and against the trees that the splitters grow.
#include "sapwood/criterion.hpp"

#include "support/impurity.hpp"

namespace sapwood::testing {
namespace {

/// A criterion on a node, in guarded memory of just the size asked for.
struct Driven : Criterion {
  Driven(const Table& table, Impurity impurity, const Rows& rows, Kernel kernel = Kernel::automatic)
      : memory(criterion_bytes(shape_of(table.view()), impurity)) {
    REQUIRE(start(table.view(), impurity, memory, kernel).code == Code::ok);
    REQUIRE(init(rows.data(), static_cast<std::uint32_t>(rows.size())).code == Code::ok);
  }
  ~Driven() { CHECK(memory.intact()); }

  GuardedBytes memory;
};

void check_cut(const Driven& criterion, const Table& table, Impurity impurity, const Rows& rows) {
  const auto cut = rows.begin() + static_cast<std::ptrdiff_t>(criterion.position());
  const Rows sides[] = {{rows.begin(), cut}, {cut, rows.end()}};
  const double weights[] = {criterion.weights().left, criterion.weights().right};
  const double impurities[] = {criterion.children_impurity().left, criterion.children_impurity().right};
  double fall = loss_of(table, rows, impurity);
  for (int side = 0; side < 2; ++side) {
    const double loss = loss_of(table, sides[side], impurity);
    CHECK(weights[side] == doctest::Approx(weight_of(table, sides[side])));
    CHECK(impurities[side] == doctest::Approx(weights[side] > 0 ? loss / weights[side] : 0).epsilon(1e-6));
    fall -= loss;
  }
  if (weights[0] == 0 || weights[1] == 0) {
    CHECK(criterion.proxy_improvement() == -INFINITY);
    CHECK(criterion.improvement() == -INFINITY);
  } else {
    CHECK(criterion.improvement() == doctest::Approx(fall / weight_of(table, all_rows(table))).epsilon(1e-7));
  }
}

TEST_CASE("a criterion's figures follow the definitions, wherever its cut is moved from and on every kernel" *
          doctest::test_suite("kernels")) {
  for (std::uint32_t seed = 0; seed < 4 * n_criteria; ++seed) {
    CAPTURE(seed);
    const auto impurity = criterion_traits[seed % n_criteria].value;
    const bool classify = is_for_classes(impurity);
    const std::uint32_t classes[] = {2, 4, 7, 13};
    const Table table = random_table(
        {90, 3, classify ? classes[seed / n_criteria] : 0, classify ? 1 : 1 + seed / n_criteria, false, seed % 3 != 0},
        seed);
    std::mt19937 random(seed);
    Rows rows(70);
    for (std::uint32_t& row : rows) row = static_cast<std::uint32_t>(random() % 90);

    for (const Kernel kernel : all_kernels) {
      if (!is_available(kernel)) continue;
      Driven criterion(table, impurity, rows, kernel);
      CHECK(criterion.node_impurity() == near(loss_of(table, rows, impurity) / weight_of(table, rows)));
      std::vector<double> value(std::max(table.classes, table.outputs()));
      criterion.node_value(value.data());
      for (std::uint32_t k = 0; k < value.size(); ++k) CHECK(value[k] == near(value_of(table, rows, k, impurity)));
      for (const std::uint32_t position : {0U, 1U, 34U, 66U, 41U, 3U, 69U, 70U}) {
        criterion.update(position);
        REQUIRE(criterion.position() == position);
        check_cut(criterion, table, impurity, rows);
      }
      REQUIRE(criterion.move_to_best());
      const double best = criterion.proxy_improvement();
      for (std::uint32_t position = 0; position <= rows.size(); ++position) {
        criterion.update(position);
        REQUIRE(criterion.proxy_improvement() <= best);
      }
    }
  }
}

TEST_CASE("a criterion's resets put all rows on one side") {
  const Table table{1, 2, {0, 0, 0, 0}, {0, 0, 0, 1}, {1, 2, 0, 1}};
  Driven criterion(table, Impurity::gini, all_rows(table));
  CHECK(criterion.node_impurity() == 0.375);
  criterion.reverse_reset();
  CHECK((criterion.position() == 4 && criterion.weights().left == 4 && criterion.weights().right == 0));
  criterion.update(3);
  CHECK(criterion.improvement() == 0.375);
  criterion.reset();
  CHECK((criterion.position() == 0 && criterion.weights().left == 0 && criterion.weights().right == 4));
  criterion.update(99);
  CHECK(criterion.position() == 4);
}

TEST_CASE("the cut with the best proxy improves most, and is the one that a stump takes") {
  for (const Impurity impurity : {Impurity::gini, Impurity::entropy, Impurity::squared_error, Impurity::poisson}) {
    const bool classify = is_for_classes(impurity);
    const Table table = random_table({80, 1, classify ? 3U : 0U}, 3);
    Rows rows = all_rows(table);
    std::ranges::sort(rows, {}, [&](std::uint32_t row) { return table.features[row]; });
    Driven criterion(table, impurity, rows);
    std::vector<double> proxies;
    std::vector<double> improvements;
    for (std::uint32_t position = 0; position <= rows.size(); ++position) {
      criterion.update(position);
      proxies.push_back(criterion.proxy_improvement());
      improvements.push_back(criterion.improvement());
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(proxies) - proxies.begin());
    CHECK(improvements[best] == std::ranges::max(improvements));
    Parameters p = defaults(Kind::tree, classify ? Task::classify : Task::regress);
    p.criterion = impurity;
    p.max_depth = 1;
    CHECK(train(table, p).node(1).rows == best);
  }
}

TEST_CASE("a criterion minds neither the targets' offset nor the weights' scale") {
  const Table table{1, 0, {0, 0, 0, 0}, {1e12, 1e12, 1e12 + 1, 1e12 + 1}, {1e300, 1e300, 1e300, 1e300}};
  Driven criterion(table, Impurity::squared_error, all_rows(table));
  criterion.update(2);
  CHECK(criterion.node_impurity() == 0.25);
  CHECK(criterion.improvement() == near(0.25));
  CHECK(criterion.weights().left == near(2e300));
}

TEST_CASE("Poisson's criterion forbids a side whose mean is 0") {
  const Table table{1, 0, {0, 0, 0}, {0, 2, 5}};
  Driven criterion(table, Impurity::poisson, all_rows(table));
  criterion.update(1);
  CHECK(criterion.improvement() == -INFINITY);
  criterion.update(2);
  check_cut(criterion, table, Impurity::poisson, all_rows(table));
}

TEST_CASE("a criterion works in a static buffer, without features, and refuses what it cannot take") {
  constexpr std::size_t bytes = criterion_bytes({3, 0, 2, true}, Impurity::gini);
  static_assert(criterion_bytes({UINT32_MAX, 0, UINT32_MAX}, Impurity::poisson) == SIZE_MAX);
  static Buffer<bytes + 8> memory;
  std::uint8_t labels[] = {0, 1, 1};
  float weights[] = {1, 1, 0};
  const Dataset data{{}, column(labels, 3), 2, column(weights, 3)};
  const std::uint32_t rows[] = {0, 1, 2, 3};
  Criterion criterion;
  CHECK(criterion.init(rows, 3).code == Code::not_started);
  const Status small = criterion.start(data, Impurity::gini, {memory.data, bytes - 1});
  CHECK((small.code == Code::workspace_too_small && small.detail == bytes));
  CHECK(criterion.start(data, Impurity::gini, {memory.data + 4, bytes}).code == Code::misaligned_buffer);
  CHECK(criterion.start({{}, column(labels, 3)}, Impurity::gini, memory).code == Code::bad_criterion);
  CHECK(criterion.start({}, Impurity::gini, memory).code == Code::no_targets);

  REQUIRE(criterion.start(data, Impurity::gini, memory).ok());
  CHECK(criterion.init(rows, 0).code == Code::no_rows);
  CHECK(criterion.init(rows, 4).code == Code::shape_mismatch);
  CHECK(criterion.init(rows + 3, 1).code == Code::shape_mismatch);
  CHECK(criterion.init(rows + 2, 1).code == Code::no_weight);
  REQUIRE(criterion.init(rows, 3).ok());
  CHECK(criterion.node_impurity() == 0.5);

  weights[2] = -1;
  CHECK(criterion.start(data, Impurity::gini, memory).code == Code::bad_weight);
  labels[2] = 2;
  CHECK(criterion.start(data, Impurity::gini, memory).code == Code::bad_label);
}

}  // namespace
}  // namespace sapwood::testing
