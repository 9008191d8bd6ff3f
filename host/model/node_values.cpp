#include "host/model/node_values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace sapwood {
namespace {

std::size_t value_width(const Model& model) {
  const LeafType type = model.header().leaf_type;
  if (type == LeafType::index) return 0;
  return type == LeafType::score ? 1 : model.n_outputs();
}

/// Never 0, so that leaves without weight still have a mean.
double leaf_weight(const AnnotatedTree& annotated, std::size_t node) {
  if (annotated.units == nullptr) return 1;
  return std::max(annotated.nodes()[node].weight, std::numeric_limits<float>::denorm_min());
}

void leaf_value(const Model& model, Tree tree, std::uint32_t word, double* out) {
  const format::Header& header = model.header();
  const auto offset = [&](std::uint32_t k) { return header.link == Link::identity ? 0 : model.offset(k); };
  if (header.leaf_type == LeafType::value) *out = bit_cast<float>(word) + offset(0);
  if (header.leaf_type == LeafType::score) *out = std::ldexp(bit_cast<std::int32_t>(word), -header.leaf_bits);
  if (header.leaf_type == LeafType::values) {
    for (std::uint32_t k = 0; k < header.n_outputs; ++k) out[k] = bit_cast<float>(tree.pool()[word + k]) + offset(k);
  }
}

}  // namespace

NodeValues::NodeValues(const Model& model, const AnnotatedTree& annotated) : width_(value_width(model)) {
  if (model.header().leaf_type == LeafType::votes) {
    gather_votes(annotated);
  } else {
    average_leaves(model, annotated);
  }
}

void NodeValues::average_leaves(const Model& model, const AnnotatedTree& annotated) {
  const Tree tree = annotated.tree;
  const std::vector<std::uint32_t> nodes = split_nodes(tree);
  values_.resize(width_ * tree.n_nodes());
  if (tree.n_splits() == 0) leaf_value(model, tree, tree.header().root_leaf, values_.data());
  std::vector<double> weights(tree.n_nodes());
  // Children come after their parent, so going backwards finds them ready.
  for (std::uint32_t s = tree.n_splits(); s-- > 0;) {
    const std::size_t left = std::size_t{2} * s + 1;
    for (const unsigned side : {0U, 1U}) {
      if (!tree.splits()[s].is_leaf(side)) continue;
      leaf_value(model, tree, tree.splits()[s].child[side], values_.data() + (left + side) * width_);
      weights[left + side] = leaf_weight(annotated, left + side);
    }
    weights[nodes[s]] = weights[left] + weights[left + 1];
    const double right_share = weights[left + 1] / weights[nodes[s]];
    for (std::size_t k = 0; k < width_; ++k) {
      values_[nodes[s] * width_ + k] =
          std::lerp(values_[left * width_ + k], values_[(left + 1) * width_ + k], right_share);
    }
  }
}

void NodeValues::add_leaf_votes(const AnnotatedTree& annotated, std::uint32_t node, std::uint32_t word) {
  const std::size_t first = votes_.size();
  const double weight = leaf_weight(annotated, node);
  if ((word & format::mixed_leaf) == 0) {
    votes_.push_back({word, weight});
  } else {
    const format::Word* count = annotated.tree.pool() + (word & ~format::mixed_leaf);
    const std::span votes(reinterpret_cast<const format::Vote*>(count + 1), *count);
    double total = 0;
    for (const format::Vote& vote : votes) total += vote.amount;
    for (const format::Vote& vote : votes) votes_.push_back({vote.label, weight * vote.amount / total});
  }
  subtrees_[node] = {first, votes_.size(), weight};
}

void NodeValues::gather_votes(const AnnotatedTree& annotated) {
  struct Child {
    std::uint32_t split;
    unsigned side;
  };
  const Tree tree = annotated.tree;
  subtrees_.resize(tree.n_nodes());
  class_weights_.resize(width_);
  if (tree.n_splits() == 0) return add_leaf_votes(annotated, 0, tree.header().root_leaf);

  for (std::vector<Child> waiting = {{0, 1}, {0, 0}}; !waiting.empty();) {
    const auto [split, side] = waiting.back();
    waiting.pop_back();
    const std::uint32_t child = tree.splits()[split].child[side];
    if (tree.splits()[split].is_leaf(side)) {
      add_leaf_votes(annotated, 2 * split + 1 + side, child);
    } else {
      waiting.insert(waiting.end(), {{child, 1}, {child, 0}});
    }
  }
  const std::vector<std::uint32_t> nodes = split_nodes(tree);
  for (std::size_t s = nodes.size(); s-- > 0;) {
    const Subtree& left = subtrees_[2 * s + 1];
    const Subtree& right = subtrees_[2 * s + 2];
    subtrees_[nodes[s]] = {left.first, right.end, left.weight + right.weight};
  }
}

std::vector<double> NodeValues::of(std::size_t node) const {
  if (subtrees_.empty()) return {values_.data() + node * width_, values_.data() + (node + 1) * width_};
  const Subtree& subtree = subtrees_[node];
  std::vector<double> fractions(width_);
  for (std::size_t i = subtree.first; i < subtree.end; ++i) fractions[votes_[i].label] += votes_[i].weight;
  for (double& fraction : fractions) fraction /= subtree.weight;
  return fractions;
}

NodeValues::TopClass NodeValues::top_class(std::size_t node) {
  const Subtree& subtree = subtrees_[node];
  const std::span votes(votes_.data() + subtree.first, subtree.end - subtree.first);
  for (const WeightedVote& vote : votes) class_weights_[vote.label] += vote.weight;
  std::uint32_t top = 0;
  for (const WeightedVote& vote : votes) {
    const double lead = class_weights_[vote.label] - class_weights_[top];
    if (lead > 0 || (lead == 0 && vote.label < top)) top = vote.label;
  }
  const TopClass result{top, class_weights_[top] / subtree.weight};
  for (const WeightedVote& vote : votes) class_weights_[vote.label] = 0;
  return result;
}

}  // namespace sapwood
