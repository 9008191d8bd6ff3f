// A tree as plain nodes: the one form in which host code reads, changes and makes trees.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sapwood/model.hpp"

namespace sapwood {

/// A tree where it lies in a model, with its part of the statistics section.
struct AnnotatedTree {
  Tree tree;
  /// Null if the model has no statistics.
  const format::TreeUnits* units = nullptr;

  [[nodiscard]] const format::NodeStatistics* nodes() const {
    return reinterpret_cast<const format::NodeStatistics*>(units + 1);
  }
};

std::vector<AnnotatedTree> annotated_trees(const Model& model);

/// For each feature, whether any split tests it.
std::vector<bool> used_features(const Model& model);

struct EditableTree {
  struct Node {
    static constexpr std::uint32_t no_set = UINT32_MAX;

    /// In a numeric split, x <= threshold goes left.
    double threshold = 0;
    std::uint32_t feature = 0;
    /// In a categorical split, where its set of categories lies in the pool.
    std::uint32_t set = no_set;
    bool missing_left = false;
    /// Left and right; 0 in a leaf.
    std::array<std::uint32_t, 2> child{};
    /// A leaf's word: see LeafType.
    std::uint32_t leaf = 0;
    /// In the tree's units.
    format::NodeStatistics statistics{};

    [[nodiscard]] bool is_leaf() const { return child[0] == 0; }
    [[nodiscard]] bool is_categorical() const { return set != no_set; }
    [[nodiscard]] unsigned missing_side() const { return missing_left ? 0 : 1; }
  };

  EditableTree() = default;
  /// Nodes keep the model's numbers.
  explicit EditableTree(const AnnotatedTree& annotated);

  [[nodiscard]] std::uint32_t n_splits() const { return static_cast<std::uint32_t>(nodes.size() / 2); }
  /// The most splits on a path from the root.
  [[nodiscard]] std::uint32_t depth() const;
  /// The categories that a categorical split sends left, in rising order.
  [[nodiscard]] std::vector<std::uint8_t> categories_left(const Node& split) const;
  /// The votes of a leaf of LeafType::votes. There are none if its word is a class.
  [[nodiscard]] std::span<const format::Vote> mixed_votes(const Node& leaf) const;

  /// Puts the nodes in preorder, left first, and drops those that an edit has cut off from the root.
  void compact();

  /// Node 0 is the root, and children come after their parent.
  std::vector<Node> nodes;
  std::vector<std::uint32_t> pool;
  /// As in format::TreeHeader.
  std::uint32_t output = 0;
  std::uint32_t weight = 1;
  std::uint32_t number = 0;
  /// Absent if the nodes have no statistics.
  std::optional<format::TreeUnits> units;
};

/// Calls `visit` with each leaf's word, which it may change unless the tree is const.
template <class AnyTree, class Visit>
void for_each_leaf(AnyTree& tree, const Visit& visit) {
  for (auto& node : tree.nodes) {
    if (node.is_leaf()) visit(node.leaf);
  }
}

/// Writes a model, tree by tree. A tree that was read and not changed keeps its bytes.
class ModelComposer {
 public:
  /// The model starts with all that `head` has before its trees.
  explicit ModelComposer(const Model& head) : ModelComposer(head, head.n_features()) {}
  /// The same, for trees that test other features.
  ModelComposer(const Model& head, std::uint32_t n_features);

  /// Every node can be reached. Of two subtrees, the one whose own children come first in `nodes` is stored first.
  void add(const EditableTree& tree);
  /// The model has statistics if all its trees do, and a forest adds in the way that suits its leaves.
  [[nodiscard]] std::vector<unsigned char> finish() &&;

 private:
  std::vector<unsigned char> bytes_;
  std::vector<unsigned char> statistics_;
  bool has_statistics_ = true;
};

}  // namespace sapwood
