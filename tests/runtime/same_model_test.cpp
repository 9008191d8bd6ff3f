// Every kernel, strategy and size of workspace gives the same bytes, for every kind of model.
#include "support/training.hpp"

namespace sapwood::testing {
namespace {

void check_same_everywhere(const Table& table, const Parameters& p) {
  const Trained reference = train(table, p, {Kernel::scalar, Strategy::sort});
  CHECK(reference.tree().n_splits() > 0);
  const auto check = [&](const Setup& setup) {
    INFO(doctest::String(name_of(setup.kernel)), ", strategy ", static_cast<int>(setup.strategy), ", cap ",
         setup.workspace);
    const Trained other = train(table, p, setup);
    CHECK((other.words == reference.words));
    CHECK((other.statistics == reference.statistics));
  };
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel)) check({kernel});
  }
  for (const Strategy strategy : {Strategy::count, Strategy::presorted, Strategy::sort})
    check({Kernel::automatic, strategy});
  // Ever smaller caps take the other methods and smaller tiles, as far as the least workspace.
  for (Plan planned = plan(shape_of(table.view()), p);;) {
    const std::size_t size = planned.fast_workspace_bytes;
    planned = plan(planned.shape, p, {size / 3 * 2});
    if (planned.fast_workspace_bytes == size) break;
    check({Kernel::automatic, Strategy::automatic, size / 3 * 2});
  }
}

/// Trees with options drawn at random.
Parameters varied(Kind kind, Task task, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto sometimes = [&] { return random() % 4 == 0; };
  Parameters p = defaults(kind, task);
  p.seed = seed;
  p.n_estimators = kind == Kind::tree ? 1 : 3;
  if (kind != Kind::boost && p.task != Task::none && sometimes()) {
    p.criterion = task == Task::classify ? Impurity::entropy : Impurity::poisson;
  } else if (kind != Kind::boost && p.task == Task::regress && sometimes()) {
    p.criterion = Impurity::absolute_error;
  }
  if (sometimes()) p.max_leaf_nodes = 20;
  if (sometimes()) p.min_samples_leaf = Amount::count(3);
  if (sometimes()) p.min_weight_fraction_leaf = 0.01;
  if (sometimes()) p.max_features = Amount::count(2);
  if (sometimes() && p.task != Task::none) p.ccp_alpha = 1e-4;
  if (sometimes() && p.task != Task::none) p.max_bins = 40;
  if (kind == Kind::boost) {
    p.max_depth = 5;
    p.subsample = sometimes() ? 0.7 : 1;
    if (task == Task::regress) p.loss = static_cast<Loss>(random() % 4);
    if (sometimes() && (task == Task::classify || p.loss == Loss::squared_error)) p.l2_regularization = 2;
  }
  if (kind == Kind::adaboost) p.max_depth = 3;
  if (kind == Kind::isolation) p.contamination = 0.1;
  return p;
}

TEST_CASE("one model everywhere, with random options") {
  std::uint32_t seed = 0;
  for (const Kind kind :
       {Kind::tree, Kind::forest, Kind::extra_trees, Kind::boost, Kind::adaboost, Kind::embedding, Kind::isolation}) {
    for (std::uint32_t round = 0; round < (kind == Kind::tree        ? 24U
                                           : kind >= Kind::embedding ? 2U
                                                                     : 8U);
         ++round, ++seed) {
      std::mt19937 random(seed);
      const bool classify = round % 2 == 0;
      const std::uint32_t classes[] = {2, 3, 6, 19};
      TableRecipe recipe{150 + 40 * (round % 4), 3 + round % 7, classify ? classes[round / 2 % 4] : 0};
      recipe.outputs = !classify && kind <= Kind::extra_trees && random() % 4 == 0 ? 3 : 1;
      recipe.missing = random() % 3 == 0;
      recipe.weighted = random() % 3 == 0;
      recipe.categories = random() % 4 == 0;
      Table table = random_table(recipe, seed);
      if (kind >= Kind::embedding) table = {table.columns, 0, table.features, {}, table.weights, table.categorical};
      CAPTURE(seed);
      check_same_everywhere(table, varied(kind, classify ? Task::classify : Task::regress, seed));
    }
  }
}

TEST_CASE("one model everywhere, with nodes of many chunks and columns of many values" *
          doctest::test_suite("kernels")) {
  for (const std::uint32_t classes : {0U, 5U}) {
    Parameters p = defaults(Kind::forest, classes == 0 ? Task::regress : Task::classify);
    p.n_estimators = 1;
    check_same_everywhere(random_table({2600, 5, classes}, classes), p);
  }
}

TEST_CASE("one model everywhere, where weights and targets are scaled afresh" * doctest::test_suite("kernels")) {
  Table table = random_table({300, 5}, 1);
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    table.targets[row] *= std::ldexp(1.0, static_cast<int>(table.row(row)[1]) * 7);
    table.weights.push_back(std::ldexp(1.1, -static_cast<int>(table.row(row)[2]) / 4));
  }
  Parameters p = defaults(Kind::tree, Task::regress);
  check_same_everywhere(table, p);
  p.max_leaf_nodes = 60;
  check_same_everywhere(table, p);
}

TEST_CASE("one model everywhere, with monotonic constraints") {
  const std::int8_t signs[] = {1, 0, -1, 1, 0};
  for (const std::uint32_t classes : {0U, 2U}) {
    Parameters p = defaults(Kind::tree, classes == 0 ? Task::regress : Task::classify);
    p.monotonic_cst = signs;
    check_same_everywhere(random_table({300, 5, classes, 1, true}, 5), p);
  }
}

template <class T>
void check_same_as_floats(const Table& table, const Parameters& p) {
  std::vector<T> by_column(table.features.size());
  for (std::size_t i = 0; i < by_column.size(); ++i)
    by_column[i] = static_cast<T>(table.row(i % table.rows())[i / table.rows()]);
  const std::vector<T> labels(table.targets.begin(), table.targets.end());
  const Dataset data{column_major(by_column.data(), table.rows(), table.columns), column(labels.data(), table.rows()),
                     table.classes};
  for (const std::size_t cap : {SIZE_MAX, std::size_t{0}}) {
    CHECK((try_to_train(data, p, {Kernel::automatic, Strategy::automatic, cap}).words == train(table, p).words));
  }
}

TEST_CASE("the element type and the order in memory do not change the model") {
  Table table = random_table({200, 4, 3}, 9);
  for (float& x : table.features) x = std::floor(std::fmod(std::fabs(x) * 50, 127.0F));
  for (const Kind kind : {Kind::forest, Kind::extra_trees}) {
    Parameters p = defaults(kind);
    p.n_estimators = 2;
    check_same_as_floats<std::uint8_t>(table, p);
    check_same_as_floats<std::int8_t>(table, p);
    check_same_as_floats<std::uint16_t>(table, p);
    check_same_as_floats<std::int16_t>(table, p);
    check_same_as_floats<std::int32_t>(table, p);
    check_same_as_floats<double>(table, p);
  }
}

TEST_CASE("kernels that this CPU cannot run are refused") {
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel)) continue;
    const Table table = random_table({20, 2, 2}, 0);
    CHECK(try_to_train(table.view(), defaults(Kind::tree), {kernel}).status.code == Code::kernel_unavailable);
  }
}

}  // namespace
}  // namespace sapwood::testing
