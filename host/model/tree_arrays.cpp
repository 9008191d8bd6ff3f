#include "host/model/tree_arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/model/node_values.hpp"

namespace sapwood {
namespace {

using format::Split;

std::vector<std::uint8_t> categories_left(Tree tree, const Split& split) {
  std::vector<std::uint8_t> categories;
  for (std::uint32_t category = 0; category < format::max_categories; ++category) {
    if (tree.side(split, static_cast<float>(category)) == 0) categories.push_back(static_cast<std::uint8_t>(category));
  }
  return categories;
}

/// Each feature's gains over the root's weight, in the tree's unit of impurity.
std::vector<double> gains(const AnnotatedTree& annotated, std::uint32_t features) {
  const format::NodeStatistics* statistics = annotated.nodes();
  const auto cost = [&](std::uint32_t node) { return double{statistics[node].weight} * statistics[node].impurity; };
  const std::vector<std::uint32_t> nodes = split_nodes(annotated.tree);
  std::vector<double> sums(features);
  for (std::uint32_t s = 0; s < nodes.size() && statistics[0].weight > 0; ++s) {
    const double gain = cost(nodes[s]) - cost(2 * s + 1) - cost(2 * s + 2);
    // The statistics are float32s, and a gain within their rounding is none.
    if (gain > 0x1p-22 * std::abs(cost(nodes[s]))) {
      sums[annotated.tree.splits()[s].feature()] += gain / statistics[0].weight;
    }
  }
  return sums;
}

void divide(std::vector<double>& values, double divisor) {
  for (double& value : values) value = divisor > 0 ? value / divisor : 0;
}

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

}  // namespace

std::vector<AnnotatedTree> annotated_trees(const Model& model) {
  std::vector<AnnotatedTree> trees;
  const auto* at = static_cast<const unsigned char*>(model.section(format::statistics_section).data);
  for (const Tree tree : model.trees()) {
    trees.push_back({tree, reinterpret_cast<const format::TreeUnits*>(at)});
    if (at != nullptr) at += statistics_bytes(tree.n_nodes());
  }
  return trees;
}

std::vector<std::uint32_t> split_nodes(Tree tree) {
  std::vector<std::uint32_t> nodes(tree.n_splits());
  for (std::uint32_t s = 0; s < tree.n_splits(); ++s) {
    for (const unsigned side : {0U, 1U}) {
      if (!tree.splits()[s].is_leaf(side)) nodes[tree.splits()[s].child[side]] = 2 * s + 1 + side;
    }
  }
  return nodes;
}

TreeArrays tree_arrays_without_values(const AnnotatedTree& annotated) {
  const Tree tree = annotated.tree;
  const std::size_t count = tree.n_nodes();
  const std::vector<std::uint32_t> nodes = split_nodes(tree);
  TreeArrays arrays;
  arrays.children_left.assign(count, -1);
  arrays.children_right.assign(count, -1);
  arrays.feature.assign(count, -2);
  arrays.threshold.assign(count, -2);
  arrays.missing_go_to_left.assign(count, 0);
  for (std::uint32_t s = 0; s < tree.n_splits(); ++s) {
    const Split& split = tree.splits()[s];
    const std::uint32_t node = nodes[s];
    arrays.children_left[node] = static_cast<std::int32_t>(2 * s + 1);
    arrays.children_right[node] = static_cast<std::int32_t>(2 * s + 2);
    arrays.feature[node] = static_cast<std::int32_t>(split.feature());
    arrays.threshold[node] = split.has(Split::categorical) ? NAN : bit_cast<float>(split.threshold);
    arrays.missing_go_to_left[node] = split.has(Split::missing_left) ? 1 : 0;
    if (!split.has(Split::categorical)) continue;
    arrays.categories_left.resize(count);
    arrays.categories_left[node] = categories_left(tree, split);
  }
  for (std::size_t node = 0; annotated.units != nullptr && node < count; ++node) {
    const format::NodeStatistics& statistics = annotated.nodes()[node];
    arrays.impurity.push_back(statistics.impurity * annotated.units->impurity);
    arrays.n_node_samples.push_back(statistics.rows);
    arrays.weighted_n_node_samples.push_back(statistics.weight * annotated.units->weight);
  }
  return arrays;
}

TreeArrays tree_arrays(const Model& model, const AnnotatedTree& annotated) {
  TreeArrays arrays = tree_arrays_without_values(annotated);
  const NodeValues values(model, annotated);
  arrays.value_width = values.width();
  arrays.value.reserve(values.width() * annotated.tree.n_nodes());
  for (std::size_t node = 0; node < annotated.tree.n_nodes(); ++node) {
    const std::vector<double> value = values.of(node);
    arrays.value.insert(arrays.value.end(), value.begin(), value.end());
  }
  return arrays;
}

std::optional<Importances> feature_importances(const Model& model) {
  if (model.section(format::statistics_section).data == nullptr) return std::nullopt;
  const Kind kind = model.header().kind;
  Importances result{std::vector<double>(model.n_features()), std::vector<double>(model.n_features())};
  double total_weight = 0;
  for (const AnnotatedTree& annotated : annotated_trees(model)) {
    if (annotated.tree.n_splits() == 0 && kind != Kind::adaboost) continue;
    const double weight = kind == Kind::adaboost ? annotated.tree.header().weight : 1;
    const std::vector<double> own = gains(annotated, model.n_features());
    const double total = sum_of(own);
    total_weight += weight;
    for (std::size_t f = 0; total > 0 && f < own.size(); ++f) {
      result.raw[f] += weight * own[f] * annotated.units->impurity;
      result.normalised[f] += weight * own[f] / total;
    }
  }
  divide(result.raw, total_weight);
  // Boosting's late trees gain little, and count for as little.
  if (kind == Kind::boost) result.normalised = result.raw;
  divide(result.normalised, kind == Kind::adaboost ? total_weight : sum_of(result.normalised));
  return result;
}

std::uint32_t depth_of(Tree tree) {
  std::vector<std::uint32_t> levels(tree.n_splits(), 1);
  for (std::uint32_t s = 0; s < tree.n_splits(); ++s) {
    for (const unsigned side : {0U, 1U}) {
      if (!tree.splits()[s].is_leaf(side)) levels[tree.splits()[s].child[side]] = levels[s] + 1;
    }
  }
  return levels.empty() ? 0 : std::ranges::max(levels);
}

}  // namespace sapwood
