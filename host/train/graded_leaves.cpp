#include "host/train/graded_leaves.hpp"

#include <algorithm>
#include <map>

#include "host/model/editable_tree.hpp"

namespace sapwood {
namespace {

/// A leaf of 3 rows of one class, whose parent has half of each, gets (3 + 2 * 0.5) / (3 + 2) = 0.8 of its own.
constexpr double rows_from_parent = 2;

/// Less than this would round to no vote.
constexpr double least_share = 1e-6;

/// By class. Most nodes have few of the classes.
using Shares = std::map<std::uint32_t, double>;

void add_shares(Shares& into, const Shares& from, double factor) {
  for (const auto& [label, share] : from) into[label] += factor * share;
}

std::vector<Shares> shares_of(const EditableTree& tree) {
  std::vector<Shares> shares(tree.nodes.size());
  for (std::size_t at = shares.size(); at-- > 0;) {
    const EditableTree::Node& node = tree.nodes[at];
    if (node.is_leaf()) {
      for (const format::Vote vote : tree.mixed_votes(node)) shares[at][vote.label] = 1.0 * vote.amount / tree.weight;
      if (shares[at].empty()) shares[at][node.leaf] = 1;
      continue;
    }
    const double left = tree.nodes[node.child[0]].statistics.weight;
    const double right = tree.nodes[node.child[1]].statistics.weight;
    const double left_part = left + right > 0 ? left / (left + right) : 0.5;
    add_shares(shares[at], shares[node.child[0]], left_part);
    add_shares(shares[at], shares[node.child[1]], 1 - left_part);
  }
  return shares;
}

/// Adds votes that come to the tree's weight to its pool, and returns their leaf's word.
std::uint32_t add_votes(EditableTree& tree, const Shares& shares) {
  const std::uint32_t first = std::ranges::max_element(shares, {}, &Shares::value_type::second)->first;
  std::map<std::uint32_t, std::uint32_t> amounts;
  std::uint32_t left = tree.weight;
  for (const auto& [label, share] : shares) {
    const auto amount = static_cast<std::uint32_t>(share * tree.weight);
    if (label != first && amount != 0) left -= amounts[label] = amount;
  }
  if (amounts.empty()) return first;
  amounts[first] = left;
  const auto word = static_cast<std::uint32_t>(tree.pool.size()) | format::mixed_leaf;
  tree.pool.push_back(static_cast<std::uint32_t>(amounts.size()));
  for (const auto& [label, amount] : amounts) tree.pool.push_back(label | amount << 16);
  return word;
}

EditableTree with_graded_leaves(EditableTree graded) {
  std::vector<Shares> shares = shares_of(graded);
  for (std::size_t at = 0; at < shares.size(); ++at) {
    EditableTree::Node& node = graded.nodes[at];
    if (node.is_leaf()) {
      node.leaf = add_votes(graded, shares[at]);
      continue;
    }
    for (const std::uint32_t child : node.child) {
      const double borrowed = rows_from_parent / (graded.nodes[child].statistics.rows + rows_from_parent);
      for (auto& [label, share] : shares[child]) share *= 1 - borrowed;
      add_shares(shares[child], shares[at], borrowed);
      std::erase_if(shares[child], [&](const auto& entry) { return entry.second < least_share; });
    }
  }
  return graded;
}

}  // namespace

ModelBytes with_graded_leaves(const Model& model) {
  ModelComposer composer(model);
  for (const AnnotatedTree& tree : annotated_trees(model)) composer.add(with_graded_leaves(EditableTree(tree)));
  return std::move(composer).finish();
}

}  // namespace sapwood
