// What differs between trees of classes and trees of values: when a node is pure, and what a leaf holds.
#pragma once

#include "sapwood/train/search/node_splitter.hpp"
#include "sapwood/train/tree/task.hpp"
#include "sapwood/train/tree/tree_writer.hpp"

namespace sapwood::detail {

struct LeafFunctions {
  /// Readies a node, and returns whether it is to be searched: whether `may_split`, and its targets differ.
  bool (*load_node)(NodeSplitter& splitter, const Setup& setup, Node& node, bool may_split, CutRules& rules);
  /// The word of a loaded leaf, whose other words go to the writer's pool. The next two are for values.
  u32 (*word)(const NodeView& leaf, const NodeSummary& summary, const ImpurityFunctions* criterion,
              const TreeTask& task, TreeWriter& writer);
};

extern const LeafFunctions two_class_leaves, class_leaves, value_leaves;

}  // namespace sapwood::detail
