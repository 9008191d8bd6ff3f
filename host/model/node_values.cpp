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
double leaf_weight(const EditableTree& tree, const EditableTree::Node& leaf) {
  return tree.units ? std::max(leaf.statistics.weight, std::numeric_limits<float>::denorm_min()) : 1;
}

double leaf_value(const Model& model, const EditableTree& tree, std::uint32_t word, std::uint32_t output) {
  const format::Header& header = model.header();
  if (header.leaf_type == LeafType::score) return std::ldexp(bit_cast<std::int32_t>(word), -header.leaf_bits);
  const double offset = header.kind == Kind::boost ? 0 : model.offset(output);
  return bit_cast<float>(header.leaf_type == LeafType::values ? tree.pool[word + output] : word) + offset;
}

}  // namespace

NodeValues::NodeValues(const Model& model, const AnnotatedTree& annotated) : width_(value_width(model)) {
  const EditableTree tree(annotated);
  if (model.header().leaf_type == LeafType::votes) {
    gather_votes(tree);
  } else {
    average_leaves(model, tree);
  }
}

void NodeValues::average_leaves(const Model& model, const EditableTree& tree) {
  values_.resize(width_ * tree.nodes.size());
  std::vector<double> weights(tree.nodes.size());
  // Children come after their parent, so going backwards finds them ready.
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    const EditableTree::Node& node = tree.nodes[at];
    const auto [left, right] = node.child;
    weights[at] = node.is_leaf() ? leaf_weight(tree, node) : weights[left] + weights[right];
    for (std::uint32_t k = 0; k < width_; ++k) {
      values_[at * width_ + k] = node.is_leaf() ? leaf_value(model, tree, node.leaf, k)
                                                : std::lerp(values_[left * width_ + k], values_[right * width_ + k],
                                                            weights[right] / weights[at]);
    }
  }
}

void NodeValues::gather_votes(const EditableTree& tree) {
  subtrees_.resize(tree.nodes.size());
  class_weights_.resize(width_);
  for (std::vector<std::uint32_t> stack = {0}; !stack.empty();) {
    const std::uint32_t at = stack.back();
    const EditableTree::Node& node = tree.nodes[at];
    stack.pop_back();
    if (!node.is_leaf()) {
      stack.insert(stack.end(), {node.child[1], node.child[0]});
      continue;
    }
    const std::size_t first = votes_.size();
    const double weight = leaf_weight(tree, node);
    const std::span<const format::Vote> mixed = tree.mixed_votes(node);
    double total = 0;
    for (const format::Vote& vote : mixed) total += vote.amount;
    for (const format::Vote& vote : mixed) votes_.push_back({vote.label, weight * vote.amount / total});
    if (mixed.empty()) votes_.push_back({node.leaf, weight});
    subtrees_[at] = {first, votes_.size(), weight};
  }
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    if (tree.nodes[at].is_leaf()) continue;
    const Subtree& left = subtrees_[tree.nodes[at].child[0]];
    const Subtree& right = subtrees_[tree.nodes[at].child[1]];
    subtrees_[at] = {left.first, right.end, left.weight + right.weight};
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
