// Drops cuts between equal subtrees, from the leaves up. Hard votes and coarse leaves make many of them.
#include <algorithm>
#include <tuple>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

auto contents(const Node& node) {
  return std::tuple(node.is_leaf(), node.leaf, node.feature, node.set, node.threshold, node.missing_left);
}

bool same_subtree(const std::vector<Node>& nodes, std::uint32_t first, std::uint32_t second) {
  if (contents(nodes[first]) != contents(nodes[second])) return false;
  for (std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs = {{first, second}}; !pairs.empty();) {
    const Node& a = nodes[pairs.back().first];
    const Node& b = nodes[pairs.back().second];
    pairs.pop_back();
    if (contents(a) != contents(b)) return false;
    if (!a.is_leaf()) pairs.insert(pairs.end(), {{a.child[0], b.child[0]}, {a.child[1], b.child[1]}});
  }
  return true;
}

/// x <= 3 ? A : (x <= 5 ? A : B) becomes x <= 5 ? A : B, where `side` is that of A.
void merge_neighbours(std::vector<Node>& nodes, Node& node, unsigned side) {
  const Node& inner = nodes[node.child[1 - side]];
  if (inner.is_leaf() || inner.feature != node.feature || inner.is_categorical() || node.is_categorical()) return;
  if (!same_subtree(nodes, node.child[side], inner.child[side])) return;
  node.threshold = side == 0 ? std::max(node.threshold, inner.threshold) : std::min(node.threshold, inner.threshold);
  if (node.missing_side() != side) node.missing_left = inner.missing_left;
  nodes[node.child[side]].statistics.weight += traffic(nodes[inner.child[side]]);
  node.child[1 - side] = inner.child[1 - side];
}

}  // namespace

void merge_equal_branches(Lowered& lowered) {
  for (EditableTree& tree : lowered.trees) {
    for (std::size_t at = tree.nodes.size(); at-- > 0;) {
      Node& node = tree.nodes[at];
      if (node.is_leaf()) continue;
      for (const unsigned side : {0U, 1U}) merge_neighbours(tree.nodes, node, side);
      if (!same_subtree(tree.nodes, node.child[0], node.child[1])) continue;
      const format::NodeStatistics statistics = node.statistics;
      node = tree.nodes[node.child[0]];
      node.statistics = statistics;
    }
    tree.compact();
  }
}

}  // namespace sapwood::codegen
