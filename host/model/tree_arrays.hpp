// A model's trees in the form of scikit-learn's `tree_` arrays, and the feature importances that follow from them.
#pragma once

#include <optional>
#include <vector>

#include "host/model/editable_tree.hpp"

namespace sapwood {

/// One entry for each node, by the model's node numbers. Node 0 is the root, and children come after their parent.
struct TreeArrays {
  /// -1 at a leaf.
  std::vector<std::int32_t> children_left;
  std::vector<std::int32_t> children_right;
  /// -2 at a leaf.
  std::vector<std::int32_t> feature;
  /// -2 at a leaf, and NaN at a categorical split.
  std::vector<double> threshold;
  std::vector<std::uint8_t> missing_go_to_left;
  /// The category numbers that go left. Empty if the tree has no categorical split.
  std::vector<std::vector<std::uint8_t>> categories_left;

  /// `value_width` numbers a node: class fractions, regression outputs, what a boosted tree adds to its score, or a
  /// path length; none in an embedding. An inner node has the mean of its leaves, by weight where that is known.
  std::vector<double> value;
  std::size_t value_width = 0;

  /// These three are empty if the model has no statistics.
  std::vector<double> impurity;
  std::vector<std::uint32_t> n_node_samples;
  std::vector<double> weighted_n_node_samples;
};

TreeArrays tree_arrays(const Model& model, const AnnotatedTree& annotated);
/// Leaves `value` empty. With many classes that array dwarfs the model; NodeValues gives it a node at a time.
TreeArrays tree_arrays_without_values(const AnnotatedTree& annotated);

struct Importances {
  /// scikit-learn's `feature_importances_`; zeros if no split gains anything.
  std::vector<double> normalised;
  /// The fall in impurity that each feature brings to a tree, averaged over the same trees with the same weights.
  std::vector<double> raw;
};

/// Nothing if the model has no statistics.
std::optional<Importances> feature_importances(const Model& model);

/// The levels of splits on the longest path.
std::uint32_t depth_of(Tree tree);

}  // namespace sapwood
