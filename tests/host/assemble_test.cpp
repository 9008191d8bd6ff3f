#include "host/model/assemble.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "host/core/error.hpp"
#include "host/model/predict.hpp"

namespace sapwood {
namespace {

/// x0 <= 1 reaches node 4. Otherwise the categories 3 and 40 of x1 reach node 1, and all else node 3.
TreeArrays shuffled_tree(std::vector<double> value) {
  TreeArrays tree;
  tree.children_left = {4, -1, 1, -1, -1};
  tree.children_right = {2, -1, 3, -1, -1};
  tree.feature = {0, -2, 1, -2, -2};
  tree.threshold = {1, -2, NAN, -2, -2};
  tree.missing_go_to_left = {1, 0, 0, 0, 0};
  tree.categories_left = {{}, {}, {3, 40}, {}, {}};
  tree.value_width = value.size() / 5;
  tree.value = std::move(value);
  return tree;
}

constexpr float four_cells[] = {1, 3, 2, 40, 2, 4, NAN, 3};
constexpr Matrix rows = row_major(four_cells, 4, 2);

TEST_CASE("assembled boosting keeps a base that float32 would lose") {
  const ForeignModel foreign{Kind::boost, Link::identity, {1e12}, {shuffled_tree({0, 0.25, 0, 0.5, -1})}, {}};
  std::vector<double> values(4);
  predict(assemble(foreign, default_description(2, Task::regress, 1)).model(), rows, {.values = values.data()});
  CHECK(values == std::vector{1e12 - 1, 1e12 + 0.25, 1e12 + 0.5, 1e12 - 1});
}

TEST_CASE("rounding an assembled leaf's shares keeps its label") {
  const TreeArrays tree = shuffled_tree({0, 0, 0.5, 0.5, 0, 0, 0.4999999, 0.5000001, 0, 1});
  std::vector<std::int32_t> labels(4);
  const ModelFile file = assemble({Kind::tree, Link::share, {}, {tree}, {}}, default_description(2, Task::classify, 2));
  predict(file.model(), rows, {.labels = labels.data()});
  CHECK(labels == std::vector{1, 0, 1, 1});
}

TEST_CASE("arrays that are not a tree are refused") {
  const auto attempt = [](auto damage) {
    TreeArrays tree = shuffled_tree({0, 1, 0, 2, 3});
    damage(tree);
    assemble({Kind::tree, Link::mean, {}, {tree}, {}}, default_description(2, Task::regress, 1));
  };
  CHECK_NOTHROW(attempt([](TreeArrays&) {}));
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.children_left[2] = 0; }), Error);
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.children_right[2] = -1; }), Error);
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.feature[0] = 2; }), Error);
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.threshold.pop_back(); }), Error);
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.categories_left.clear(); }), Error);
  CHECK_THROWS_AS(attempt([](TreeArrays& tree) { tree.value[1] = NAN; }), Error);
}

}  // namespace
}  // namespace sapwood
