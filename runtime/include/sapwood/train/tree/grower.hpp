// Grows the tree that a task describes. The grower applies the stopping rules to a node, has the splitter search and
// partition it, and writes it. A builder decides which node is next.
#pragma once

#include "sapwood/train/tree/gains.hpp"
#include "sapwood/train/tree/leaves.hpp"

namespace sapwood::detail {

class Grower;

class Builder {
 public:
  using Context = Grower*;

  virtual void start() = 0;
  /// Searches or writes at most one node. Returns whether there is more to do.
  virtual bool step() = 0;

 protected:
  ~Builder() = default;
};

/// The two parts that depend on the size of the workspace.
struct Method {
  Factory<NodeSplitter> splitter = nullptr;
  Factory<Builder> builder = nullptr;
};

struct TreeParts {
  SearchParts search;
  const LeafFunctions* leaves = nullptr;
  Factory<OrderStatistics> order = create_none<OrderStatistics>;
  Factory<Gains> gains = create_none<Gains>;
  // These two are null where they are not needed.
  const ImpurityFunctions* impurity = nullptr;
  void (*quantise_weights)(const Samples& samples, Node& node) = nullptr;
};

class Grower {
 public:
  /// Where the rows come from, and what may help to search them.
  struct Inputs {
    const TreeTask& task;
    const Dataset& data;
    Kernel kernel;
    const Ranks* ranks;
    Workers* workers;
  };

  /// Takes from a measuring arena what the constructor takes from a real one.
  static constexpr void reserve(Arena& arena, const Setup& setup, const TreeParts& parts, const Method& method) {
    Samples::lay_out(arena, setup);
    parts.order(arena, setup, nullptr);
    method.splitter(arena, setup, nullptr);
    parts.gains(arena, setup, nullptr);
    method.builder(arena, setup, nullptr);
  }
  Grower(Arena& arena, const Setup& setup, const TreeParts& parts, const Method& method, const Inputs& inputs);

  /// Checks or ranks one column, counting from 0. Returns Code::running until trees can be grown.
  Status prepare(u32 step) { return splitter_->prepare(step); }
  [[nodiscard]] Kernel kernel() const { return splitter_->kernel(); }

  /// Starts a tree for the task as it now is. `statistics` may be empty.
  void start_tree(Bytes block, Bytes statistics);
  /// Returns Code::running until the tree is grown, or a buffer is full.
  Code step();
  NewTree finish_tree();

  // For the builders.

  /// Draws the tree's rows.
  void init_root(Node& root);
  /// Returns whether the node is to be searched.
  bool load_node(Node& node, bool may_split);
  /// Loads a node, and returns the cut to split it by. With none, it is ready for write_leaf().
  Cut* find_split(Node& node, Decision& decision);
  /// `left` and `right` are distinct from `node`. `last` says that the tree will get no more splits.
  void split(Node& node, Cut& cut, Node& left, Node& right, bool last = false);
  /// For a node that will not be split, and is not written yet.
  void release(Node& node) { splitter_->release(node); }
  /// Returns the left child's number.
  u32 write_split(u32 number, const Cut& cut, const Decision& decision);
  void write_leaf(Node& node);

  // For the tiles, which do all of that themselves.

  [[nodiscard]] const TreeParts& parts() const { return parts_; }
  [[nodiscard]] const TreeTask& task() const { return task_; }
  [[nodiscard]] NodeSplitter& splitter() const { return *splitter_; }
  /// Null if the plan needs none.
  [[nodiscard]] Gains* gains() const { return gains_; }
  [[nodiscard]] TreeWriter& writer() { return writer_; }

 private:
  [[nodiscard]] NodeView view_of(const Node& node) const { return {samples_, node, splitter_->sums()}; }

  const Setup& setup_;
  const TreeParts& parts_;
  const TreeTask& task_;
  Samples samples_;
  NodeSplitter* splitter_;
  Gains* gains_;
  Builder* builder_;
  TreeWriter writer_;
  CutRules rules_;
};

}  // namespace sapwood::detail
