// Nodes of a regression tree, and the values of its leaves.
#include "sapwood/train/tree/leaves.hpp"
#include "train/tree/stored_value.hpp"

namespace sapwood::detail {
namespace {

bool load_node(NodeSplitter& splitter, const Setup& setup, Node& node, bool may_split, CutRules& rules) {
  if (!quantise_targets(splitter.samples(), node) || !may_split) return false;
  splitter.load_node(node, true);
  if (OrderStatistics* order = splitter.samples().order) order->rank(node);
  if (setup.parameters.monotonic_cst != nullptr) {
    const Moments moments = moments_of(splitter.samples(), node, 0);
    rules.centre = moments.mean - moments.quantised_mean * node.target_unit;
  }
  return true;
}

u32 word(const NodeView& leaf, const NodeSummary& summary, const ImpurityFunctions* criterion, const TreeTask& task,
         TreeWriter& writer) {
  const u32 outputs = task.targets.columns;
  if (outputs == 1) {
    double value = summary.value;
    if (task.l2 > 0) value *= summary.weight / (summary.weight + task.l2 / leaf.node.weight_unit);
    return stored_value(task.leaves, clamp(value, leaf.node.least, leaf.node.greatest), 0);
  }
  const u32 index = writer.pool_size();
  for (u32 output = 0; output < outputs; ++output) {
    writer.add_to_pool(stored_value(task.leaves, criterion->value_of(leaf, output), output));
  }
  return index;
}

}  // namespace

const LeafFunctions value_leaves{load_node, word};

}  // namespace sapwood::detail
