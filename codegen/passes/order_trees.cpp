// Votes add up in any order, and a predictor stops at a majority, so the last trees are the ones most often skipped.
#include <algorithm>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {

void order_trees(Lowered& lowered) {
  if (lowered.form != LeafForm::label && lowered.form != LeafForm::votes) return;
  constexpr double overhead = 3;  // entering a tree and casting its vote, in splits
  std::vector<std::pair<double, std::size_t>> order;
  for (const EditableTree& tree : lowered.trees) {
    double cost = overhead;
    for (const Node& node : tree.nodes) cost += node.is_leaf() ? 0 : traffic(node);
    order.emplace_back(-static_cast<double>(lowered.reach(tree)) / cost, order.size());
  }
  std::ranges::sort(order);
  std::vector<EditableTree> sorted;
  sorted.reserve(order.size());
  for (const auto& entry : order) sorted.push_back(std::move(lowered.trees[entry.second]));
  lowered.trees = std::move(sorted);
}

}  // namespace sapwood::codegen
