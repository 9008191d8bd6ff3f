// The loss's role in gradient boosting: where the scores start, what each tree fits, and what its leaves should be.
#pragma once

#include "sapwood/simd/kernel.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {

enum class Role : u8 { ignored, drawn, left_out, held_out };

/// Whether trees are fitted to gradient / curvature, weighted by the curvature. In regression the curvature has no
/// bound, so plain gradients would leave all but the largest targets unfitted. A monotonic constraint bounds the
/// means of what a tree is fitted to, and only so are those its leaves' steps.
constexpr bool is_second_order(const Parameters& p) {
  if (traits_of(p.loss).leaves != LeafRule::newton) return false;
  return p.second_order || p.l2_regularization > 0 || p.monotonic_cst != nullptr || p.task == Task::regress;
}

/// A leaf moves a log of odds or of a mean by at most this, learning rate included. Newton's step is unbounded where a
/// leaf's rows are all confidently predicted, and one of them wrongly; an unbounded step wrecks the fit.
inline constexpr double max_score_step = 8;

struct RowRun;

/// What boosting keeps. Arrays by row have the validation rows after the training rows.
struct BoostState {
  /// Null for equal weights.
  double* weights = nullptr;
  /// Null if every tree draws every row.
  Role* roles = nullptr;

  // In regression.
  /// Less the model's offset.
  double* targets = nullptr;
  /// They add up the model's leaves as stored.
  double* scores = nullptr;
  /// By training row, what the next tree fits.
  double* gradients = nullptr;

  // For classes the same are float32, which a microcontroller has in hardware, and the labels stay where they lie.
  /// All rows' scores for one output, then for the next.
  float* class_scores = nullptr;
  float* class_gradients = nullptr;
  /// With several outputs, what each training row's softmax keeps from the start of the stage.
  float* normalisers = nullptr;

  // For LeafRule::quantile.
  /// The node number of each drawn row's leaf in the latest tree.
  u32* leaf_of_row = nullptr;
  /// The drawn rows, leaf after leaf. By node: where its rows end, and its value before the learning rate.
  u32* order = nullptr;
  u32* leaf_ends = nullptr;
  double* leaf_values = nullptr;

  const Matrix* labels = nullptr;
  const Matrix* validation_labels = nullptr;
  /// By training row, the tree's weights if they are second-order; otherwise null.
  double* curvatures = nullptr;
  const Parameters* parameters = nullptr;
  u32 training_rows = 0;
  u32 all_rows = 0;
  u32 outputs = 1;
  Kernel kernel = Kernel::scalar;
  /// In the units of `weights`.
  double l2 = 0;
  /// The size of residual that a robust loss stops trusting: in this stage, and at the base.
  double delta = 0;
  double first_delta = 0;

  static constexpr BoostState lay_out(Arena& arena, const Setup& setup) {
    const Parameters& p = setup.parameters;
    const u32 training = setup.shape.rows;
    const u64 all = u64{training} + setup.shape.validation_rows;
    const u64 nodes = u64{2} * setup.extent.leaves;
    const u32 outputs = setup.extent.trees_per_stage;
    const bool of_classes = p.task == Task::classify;
    const bool quantiles = traits_of(p.loss).leaves == LeafRule::quantile;
    const bool weighted = setup.shape.weighted || p.class_weight != ClassWeight::none;
    return {arena.take<double>(weighted ? all : 0),
            arena.take<Role>(weighted || p.subsample < 1 || p.n_iter_no_change != 0 ? all : 0),
            arena.take<double>(of_classes ? 0 : all),
            arena.take<double>(of_classes ? 0 : all),
            arena.take<double>(of_classes ? 0 : training),
            arena.take<float>(of_classes ? all * outputs : 0),
            arena.take<float>(of_classes ? training : 0),
            arena.take<float>(outputs > 1 ? training : 0),
            arena.take<u32>(quantiles ? training : 0),
            arena.take<u32>(quantiles ? training : 0),
            arena.take<u32>(quantiles ? nodes : 0),
            arena.take<double>(quantiles ? nodes : 0)};
  }

  [[nodiscard]] double weight(u32 row) const { return weights != nullptr ? weights[row] : 1; }
  [[nodiscard]] Role role(u32 row) const { return roles != nullptr ? roles[row] : Role::drawn; }
  [[nodiscard]] bool trains(u32 row) const { return role(row) == Role::drawn || role(row) == Role::left_out; }
  [[nodiscard]] float* scores_of(u32 output) const { return class_scores + std::size_t{output} * all_rows; }
  [[nodiscard]] u32 label(u32 row) const {
    const bool is_training = row < training_rows;
    return (is_training ? labels : validation_labels)->at<u32>(is_training ? row : row - training_rows);
  }
  /// Of the rows that train.
  [[nodiscard]] double mean_target() const {
    double sum = 0;
    double total = 0;
    for (u32 row = 0; row < training_rows; ++row) {
      if (!trains(row)) continue;
      sum += weight(row) * targets[row];
      total += weight(row);
    }
    return sum / total;
  }
};

struct LossFunctions {
  /// With more than two classes it is the softmax.
  Link link;
  /// Writes the first score of each output. `scores` has room for one for each class.
  void (*initial_scores)(const BoostState& state, u32 classes, double* scores);
  /// Works out what a stage's trees share. It may be null.
  void (*start_stage)(BoostState& state);
  /// Writes the negative gradients of some training rows for an output. A stage goes through its outputs in order.
  void (*set_gradients)(const BoostState& state, u32 output, RowRun rows);
  /// For LeafRule::newton, and otherwise null: a leaf's value, which does not depend on the order of its rows.
  double (*newton_step)(const BoostState& state, const Samples& samples, const Node& leaf);
  /// For LeafRule::quantile, and otherwise null: writes the values of the leaves among `nodes` nodes.
  void (*fit_leaves)(const BoostState& state, u32 nodes);
  /// Writes the losses of `count` rows from `first`, which are at most rows_a_block.
  void (*losses_of)(const BoostState& state, u32 first, u32 count, double* losses);
};

/// So many neighbouring rows go through a loss's loops together, which lets them vectorise.
inline constexpr u32 rows_a_block = 16;

/// The losses_of of a loss that takes one row at a time.
template <double (*LossOf)(const BoostState& state, u32 row)>
void row_by_row(const BoostState& state, u32 first, u32 count, double* losses) {
  for (u32 i = 0; i < count; ++i) losses[i] = LossOf(state, first + i);
}

#define SAPWOOD_DECLARE(name, ...) extern const LossFunctions name##_loss;
SAPWOOD_BOOSTING_LOSSES(SAPWOOD_DECLARE)
#undef SAPWOOD_DECLARE

/// Called at run time, this links them all.
constexpr const LossFunctions* functions_of(Loss loss) {
#define SAPWOOD_CASE(name, ...) \
  if (loss == Loss::name) return &name##_loss;
  SAPWOOD_BOOSTING_LOSSES(SAPWOOD_CASE)
#undef SAPWOOD_CASE
  return nullptr;
}

}  // namespace sapwood::detail
