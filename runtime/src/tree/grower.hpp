// The one tree-growing core. It applies the stopping rules to a node, has the splitter search and partition it, and
// writes it. A builder decides which node is next; an ensemble supplies the rows, weights, targets and seed.
#pragma once

#include "sapwood/plan.hpp"
#include "split/node_splitter.hpp"
#include "tree/tree_writer.hpp"

namespace sapwood::detail {

class TreeSource {
 public:
  /// Writes how often each row is drawn for the tree, and any real weights. A second call gives the same.
  virtual void draw_rows(u32* counts) = 0;
  /// Sees each leaf, with the word that the criterion gives it, and returns the word to store.
  virtual u32 leaf_word(const Node& leaf, u32 word) = 0;

 protected:
  ~TreeSource() = default;
};

struct Limits {
  u32 max_depth = 0;
  u32 min_split_rows = 0;
  /// In the units of Samples::real_weights. AdaBoost regression, whose weights count draws, sets the first two.
  double min_split_weight = 0;
  double min_leaf_weight = 0;
  double l2 = 0;
};

/// How leaves are rounded.
struct LeafFormat {
  /// A model whose offsets are taken from regression leaves, or not open.
  Model offsets;
  /// Regression leaves are multiples of this; 0 for any float32.
  double grid = 0;
  /// What a class gains from a leaf that is sure of it; 1 for hard votes.
  u32 full_vote = 1;
};

class Grower;

/// What differs between trees of classes and trees of values.
struct TargetPart {
  /// Readies a node, and returns whether it is to be searched: whether `may_split`, and its targets differ.
  bool (*open)(Grower& grower, Node& node, bool may_split);
  /// The word of an open leaf. Also gives its weight and impurity, in the node's units, if statistics are wanted.
  u32 (*leaf)(Grower& grower, const Node& node, double& weight, double& impurity);
};

/// What is known of a node once a cut has been found for it.
struct Decision {
  /// The decrease in the whole tree's impurity.
  double gain = 0;
  format::NodeStatistics statistics{};
};

class Grower {
 public:
  Grower(const Plan& of, u32* identity) : plan(of), features_(identity) {}

  /// Draws the tree's rows, and makes its root.
  void plant(Node& root);
  /// `Plain` trees are those of is_plain() that have no statistics.
  template <bool Plain = false>
  bool open(Node& node, bool may_split);
  /// Returns whether the node is to be split, by splitter->best(). If not, it is left open for write_leaf().
  template <bool Plain = false>
  bool decide(Node& node, Decision& decision);
  /// `left` and `right` are distinct from `node`. `last` says that the tree will get no more splits.
  void split(Node& node, Cut& cut, Node& left, Node& right, bool last = false);

  /// Returns the left child's number.
  template <bool Plain = false>
  u32 write_split(u32 number, const Cut& cut, const Decision& decision);
  template <bool Plain = false>
  void write_leaf(Node& node);
  static void finish_statistics(Grower& grower);

  const Plan& plan;
  TreeSource* source = nullptr;
  NodeSplitter* splitter = nullptr;
  Samples samples;
  Search search;
  Limits limits;
  LeafFormat leaf_format;
  TreeWriter writer;
  u32 rows = 0;
  u64 seed = 0;
  /// What a real weight of 1 is in the user's terms.
  double weight_scale = 1;

 private:
  void set_weight_limits(const Node& node);
  void find_cut(const Node& node);
  [[nodiscard]] double impurity_unit(const Node& node) const;
  [[nodiscard]] format::NodeStatistics statistics_of(const Node& node, double weight, double impurity) const;

  u32* features_;
  double root_weight_ = 0;
  format::TreeUnits root_units_{};
};

class Builder {
 public:
  virtual void start() = 0;
  /// Searches or writes at most one node. Returns whether there is more to do.
  virtual bool step() = 0;

 protected:
  ~Builder() = default;
};

struct BuilderPart {
  /// Constructs the builder in the workspace.
  Builder* (*make)(Grower& grower, unsigned char* workspace);
  /// Null for plain trees.
  void (*finish_statistics)(Grower& grower) = Grower::finish_statistics;
};

}  // namespace sapwood::detail
