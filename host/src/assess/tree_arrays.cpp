#include "sapwood/host/tree_arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sapwood {
namespace {

using format::Split;

/// The node number of each split.
std::vector<std::uint32_t> split_nodes(Tree tree) {
  std::vector<std::uint32_t> nodes(tree.n_splits());
  for (std::uint32_t s = 0; s < tree.n_splits(); ++s) {
    for (const unsigned side : {0U, 1U}) {
      if (!tree.splits()[s].is_leaf(side)) nodes[tree.splits()[s].child[side]] = 2 * s + 1 + side;
    }
  }
  return nodes;
}

void class_fractions(Tree tree, std::uint32_t word, double* out) {
  if ((word & format::mixed_leaf) == 0) {
    out[word] = 1;
    return;
  }
  const format::Word* count = tree.pool() + (word & ~format::mixed_leaf);
  const auto* votes = reinterpret_cast<const format::Vote*>(count + 1);
  double total = 0;
  for (std::uint32_t i = 0; i < *count; ++i) total += votes[i].amount;
  for (std::uint32_t i = 0; i < *count; ++i) out[votes[i].label] = votes[i].amount / total;
}

void leaf_value(const Model& model, Tree tree, std::uint32_t word, double* out) {
  const format::Header& header = model.header();
  const auto offset = [&](std::uint32_t k) { return header.link == Link::identity ? 0 : model.offset(k); };
  switch (header.leaf_type) {
    case LeafType::value: *out = bit_cast<float>(word) + offset(0); break;
    case LeafType::values:
      for (std::uint32_t k = 0; k < header.n_outputs; ++k) out[k] = bit_cast<float>(tree.pool()[word + k]) + offset(k);
      break;
    case LeafType::votes: class_fractions(tree, word, out); break;
    case LeafType::score: *out = std::ldexp(bit_cast<std::int32_t>(word), -header.leaf_bits); break;
    case LeafType::index: break;
  }
}

void fill_values(const Model& model, const AnnotatedTree& annotated, const std::vector<std::uint32_t>& nodes,
                 TreeArrays& arrays) {
  const Tree tree = annotated.tree;
  const LeafType type = model.header().leaf_type;
  const std::size_t width = type == LeafType::index ? 0 : type == LeafType::score ? 1 : model.n_outputs();
  arrays.value_width = width;
  arrays.value.resize(width * tree.n_nodes());
  double* value = arrays.value.data();
  if (tree.n_splits() == 0) leaf_value(model, tree, tree.header().root_leaf, value);
  std::vector<double> weights(tree.n_nodes(), 1);
  for (std::uint32_t s = tree.n_splits(); s-- > 0;) {
    const std::size_t left = std::size_t{2} * s + 1;
    for (const unsigned side : {0U, 1U}) {
      if (!tree.splits()[s].is_leaf(side)) continue;
      leaf_value(model, tree, tree.splits()[s].child[side], value + (left + side) * width);
      if (annotated.units != nullptr) weights[left + side] = annotated.nodes()[left + side].weight;
    }
    const double total = weights[nodes[s]] = weights[left] + weights[left + 1];
    const double right_share = total > 0 ? weights[left + 1] / total : 0.5;
    for (std::size_t k = 0; k < width; ++k) {
      value[nodes[s] * width + k] = std::lerp(value[left * width + k], value[(left + 1) * width + k], right_share);
    }
  }
}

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

TreeArrays tree_arrays(const Model& model, const AnnotatedTree& annotated) {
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
  fill_values(model, annotated, nodes, arrays);
  for (std::size_t node = 0; annotated.units != nullptr && node < count; ++node) {
    const format::NodeStatistics& statistics = annotated.nodes()[node];
    arrays.impurity.push_back(statistics.impurity * annotated.units->impurity);
    arrays.n_node_samples.push_back(statistics.rows);
    arrays.weighted_n_node_samples.push_back(statistics.weight * annotated.units->weight);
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
