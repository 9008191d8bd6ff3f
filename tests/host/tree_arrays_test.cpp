#include "host/model/tree_arrays.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "host/model/node_values.hpp"
#include "support/model_builder.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

/// `trees` has the statistics of each tree's nodes. The units are 2 for weight and 10 for impurity.
OwnedModel with_statistics(const Model& model, const std::vector<std::vector<format::NodeStatistics>>& trees) {
  std::string section;
  for (const auto& nodes : trees) {
    const format::TreeUnits units{2, 10};
    section.append(reinterpret_cast<const char*>(&units), sizeof(units));
    section.append(reinterpret_cast<const char*>(nodes.data()), nodes.size() * sizeof(nodes[0]));
  }
  const auto* start = static_cast<const std::uint32_t*>(model.bytes().data);
  std::vector<std::uint32_t> words(start, start + model.bytes().size / 4);
  words.resize(words.size() + section.size());
  ModelWriter writer;
  REQUIRE(writer.reopen({words.data(), 4 * words.size()}).ok());
  REQUIRE(writer.add_section(format::statistics_section, {section.data(), section.size()}).ok());
  return OwnedModel(words);
}

/// A stump that gains 3 on feature 0; one of weight 3 that gains 1 on feature 1; and a leaf of weight 4.
Importances importances_of(Link link) {
  ModelBuilder builder(link, 2);
  builder.add(split(0, 0, value(0), value(1))).add(split(1, 0, value(0), value(1)), 3).add(value(0), 4);
  return *feature_importances(with_statistics(
      builder.build(), {{{2, 2, 3}, {1, 1, 0}, {1, 1, 0}}, {{2, 2, 2}, {1, 1, 1}, {1, 1, 1}}, {{2, 2, 0}}}));
}

}  // namespace

TEST_CASE("a tree's arrays") {
  const OwnedModel bare = ModelBuilder(Link::mean, 2)
                              .add(split(1, 2.5F, value(8), category_split(0, {1, 200}, value(0), value(3)), true))
                              .build();
  const OwnedModel model = with_statistics(bare, {{{9, 4, 5}, {2, 1, 0}, {7, 3, 2}, {3, 2, 0}, {4, 1, 0}}});
  const TreeArrays arrays = tree_arrays(model, annotated_trees(model)[0]);
  CHECK(arrays.children_left == std::vector{1, -1, 3, -1, -1});
  CHECK(arrays.children_right == std::vector{2, -1, 4, -1, -1});
  CHECK(arrays.feature == std::vector{1, -2, 0, -2, -2});
  CHECK(arrays.threshold[0] == 2.5);
  CHECK(std::isnan(arrays.threshold[2]));
  CHECK(arrays.missing_go_to_left == std::vector<std::uint8_t>{1, 0, 0, 0, 0});
  CHECK(arrays.categories_left[2] == std::vector<std::uint8_t>{1, 200});
  CHECK(arrays.value == std::vector<double>{2.75, 8, 1, 0, 3});
  CHECK(arrays.impurity == std::vector<double>{50, 0, 20, 0, 0});
  CHECK(arrays.weighted_n_node_samples == std::vector<double>{8, 2, 6, 4, 2});
  CHECK(depth_of(*model->trees()) == 2);
  CHECK(feature_importances(model)->raw == std::vector<double>{15, 35});
  CHECK(!feature_importances(bare));
}

TEST_CASE("a node's class fractions are the weighted mean of its leaves'") {
  const OwnedModel bare = ModelBuilder(Link::share, 1, 4)
                              .add(split(0, 0, split(0, -1, label(3), mixed({{1, 3}, {3, 1}})), label(2)), 4)
                              .build();
  const OwnedModel model = with_statistics(bare, {{{9, 8, 0}, {6, 6, 0}, {3, 2, 0}, {2, 2, 0}, {4, 4, 0}}});
  NodeValues values(model, annotated_trees(model)[0]);
  CHECK(values.of(0) == std::vector{0.0, 0.375, 0.25, 0.375});
  CHECK(values.of(1) == std::vector{0.0, 0.5, 0.0, 0.5});
  CHECK(values.of(4) == std::vector{0.0, 0.75, 0.0, 0.25});
  CHECK(values.top_class(0).label == 1);
  CHECK(values.top_class(0).fraction == 0.375);
  CHECK(values.top_class(2).label == 2);
}

TEST_CASE("each kind averages its trees' importances in its own way") {
  CHECK(importances_of(Link::mean).normalised == std::vector{0.5, 0.5});
  CHECK(importances_of(Link::mean).raw == std::vector{15.0, 5.0});
  CHECK(importances_of(Link::identity).normalised == std::vector{0.75, 0.25});
  CHECK(importances_of(Link::median).normalised == std::vector{0.125, 0.375});
}

TEST_CASE("rounding makes no importance out of a split that gains nothing") {
  const OwnedModel stump = ModelBuilder(Link::mean, 1).add(split(0, 0, value(0), value(0))).build();
  for (const float parent : {std::nextafter(0.3F, 0.0F), std::nextafter(0.3F, 1.0F)}) {
    const auto importances =
        feature_importances(with_statistics(stump, {{{2, 2, parent}, {1, 1, 0.3F}, {1, 1, 0.3F}}}));
    CHECK(importances->normalised == std::vector{0.0});
  }
}
