// Builds a model from trees that another library grew: the inverse of tree_arrays().
#pragma once

#include <vector>

#include "host/model/model_file.hpp"
#include "host/model/tree_arrays.hpp"

namespace sapwood {

struct ForeignModel {
  Kind kind = Kind::forest;
  Link link = Link::share;
  /// What each sum starts at, or an isolation forest's threshold. Empty means zeros.
  std::vector<double> base;
  /// Node 0 is the root, and the others may come in any order. Thresholds are float32s, and NaN marks a categorical
  /// split. `weighted_n_node_samples` alone puts the likelier child first; with the other two it gives statistics.
  /// An embedding's leaves become columns in the order of their nodes.
  std::vector<TreeArrays> trees;
  /// AdaBoost's weight for each tree. Otherwise empty.
  std::vector<double> tree_weights;
  /// Whether the library rounds its sums to float32 after each tree, as XGBoost does. Its later trees were fitted to
  /// those roundings, and repeat a leaf that is too small to count, so an exact sum would drift away from the targets.
  /// Such a regressor keeps plain sums and gets no offset.
  bool adds_in_float32 = false;
};

/// The description gives the number of features and outputs.
/// Throws Error if the arrays are not trees, or hold a number that a model cannot.
ModelFile assemble(const ForeignModel& foreign, const Description& description);

}  // namespace sapwood
