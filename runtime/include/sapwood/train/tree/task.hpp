// What an ensemble hands over to get a tree back.
#pragma once

#include "sapwood/base/random.hpp"
#include "sapwood/model/model.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {

class TreeSource {
 public:
  /// Writes how often each row is drawn for the tree, and fills TreeTask::weights. A second call gives the same.
  virtual void draw_rows(u32* counts) = 0;
  /// Sees each leaf, with the word that the criterion gives it, and returns the word to store.
  virtual u32 leaf_word(const Samples& /*samples*/, const Node& /*leaf*/, u32 word) { return word; }

 protected:
  ~TreeSource() = default;
};

/// How leaves are rounded.
struct LeafFormat {
  /// A model whose offsets are taken from regression leaves, or not open.
  Model offsets;
  /// What a class gains from a leaf that is sure of it; 1 for hard votes.
  u32 full_vote = 1;
  /// Regression leaves are multiples of this; 0 for any float32.
  double grid = 0;
};

/// The TreeTask::seed of a model's tree, by its number and its output.
constexpr u64 tree_seed(u64 seed, u32 number, u32 output) {
  return derive(derive(derive(seed, Use::trees), number), output);
}

struct TreeTask {
  // These stay as they are from when the ensemble is made.
  TreeSource* source = nullptr;
  /// Labels, or the values to fit.
  Matrix targets;
  /// By row; null if the counts of the draw are the weights.
  const double* weights = nullptr;
  u32 min_split_rows = 0;
  u32 min_leaf_rows = 0;
  /// Whether the source's leaf_word() does anything.
  bool sees_leaves = false;

  // These may change between trees.
  u32 max_depth = 0;
  u64 seed = 0;
  /// What a weight of 1 is in the user's terms. The next three are in the same units as `weights`.
  double weight_scale = 1;
  double min_split_weight = 0;
  double min_leaf_weight = 0;
  double l2 = 0;
  LeafFormat leaves;
};

}  // namespace sapwood::detail
