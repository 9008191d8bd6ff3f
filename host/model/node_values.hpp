// What each node of a tree predicts, in memory that is in proportion to the tree.
#pragma once

#include <vector>

#include "host/model/tree_arrays.hpp"

namespace sapwood {

/// A node's value is as TreeArrays::value describes it. A table of every class for every node could be a thousand
/// times the size of the tree, so class fractions are added up from the leaves below a node when they are asked for.
class NodeValues {
 public:
  struct TopClass {
    std::uint32_t label = 0;
    double fraction = 0;
  };

  NodeValues(const Model& model, const AnnotatedTree& annotated);

  /// The numbers in a value.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::vector<double> of(std::size_t node) const;
  /// For a tree whose leaves hold votes: the first of the classes with the greatest fraction.
  [[nodiscard]] TopClass top_class(std::size_t node);

 private:
  struct WeightedVote {
    std::uint32_t label;
    double weight;
  };

  /// The votes of the leaves below a node, as positions in `votes_`, and their total weight.
  struct Subtree {
    std::size_t first = 0;
    std::size_t end = 0;
    double weight = 0;
  };

  void average_leaves(const Model& model, const EditableTree& tree);
  void gather_votes(const EditableTree& tree);

  std::size_t width_;
  /// Unless the leaves hold votes: `width_` numbers for each node.
  std::vector<double> values_;
  /// If they do: the votes of all leaves, from left to right, and each node's part of them.
  std::vector<WeightedVote> votes_;
  std::vector<Subtree> subtrees_;
  /// Scratch for top_class(), all zeros between calls.
  std::vector<double> class_weights_;
};

}  // namespace sapwood
