// The loss's role in gradient boosting: where the scores start, what each tree fits, and what its leaves should be.
#pragma once

#include "sapwood/train/data/setup.hpp"

namespace sapwood::detail {

enum class Role : u8 { ignored, drawn, left_out, held_out };

/// Whether trees are fitted to gradient / curvature, weighted by the curvature. In regression the curvature has no
/// bound, so plain gradients would leave all but the largest targets unfitted.
constexpr bool is_second_order(const Parameters& p) {
  if (traits_of(p.loss).leaves != LeafRule::newton) return false;
  return p.second_order || p.l2_regularization > 0 || p.task == Task::regress;
}

/// A leaf moves a log of odds or of a mean by at most this, learning rate included. Newton's step is unbounded where a
/// leaf's rows are all confidently predicted, and one of them wrongly; an unbounded step wrecks the fit.
inline constexpr double max_score_step = 8;

/// What boosting keeps. Arrays by row have the validation rows after the training rows.
struct BoostState {
  /// The label, or the target less the model's offset.
  double* targets = nullptr;
  /// Null for equal weights.
  double* weights = nullptr;
  Role* roles = nullptr;
  /// All rows' scores for one output, then for the next. They add up the model's leaves as stored.
  double* scores = nullptr;
  /// The node number of each row's leaf in the latest tree.
  u32* leaf_of_row = nullptr;
  /// By training row, what the next tree fits.
  double* gradients = nullptr;
  /// With several outputs, each row's log of the sum of e^score at the start of the stage.
  double* normalisers = nullptr;
  /// By node of the latest tree: a leaf's value, before the learning rate.
  double* leaf_values = nullptr;
  /// For LeafRule::newton, by node.
  double* leaf_curvatures = nullptr;
  /// For LeafRule::quantile: the drawn rows, leaf after leaf, and where each node's end.
  u32* order = nullptr;
  u32* leaf_ends = nullptr;

  /// By training row, the tree's weights if they are second-order; otherwise null.
  double* curvatures = nullptr;
  const Parameters* parameters = nullptr;
  u32 training_rows = 0;
  u32 all_rows = 0;
  u32 outputs = 1;
  /// In the units of `weights`.
  double l2 = 0;
  /// The size of residual that a robust loss stops trusting: in this stage, and at the base.
  double delta = 0;
  double first_delta = 0;

  static constexpr BoostState lay_out(Arena& arena, const Setup& setup) {
    const u32 training = setup.shape.rows;
    const u64 all = u64{training} + setup.shape.validation_rows;
    const u64 nodes = u64{2} * setup.extent.leaves;
    const u32 outputs = setup.extent.trees_per_stage;
    const LeafRule rule = traits_of(setup.parameters.loss).leaves;
    const bool weighted = setup.shape.weighted || setup.parameters.class_weight != ClassWeight::none;
    return {arena.take<double>(all),
            arena.take<double>(weighted ? all : 0),
            arena.take<Role>(all),
            arena.take<double>(all * outputs),
            arena.take<u32>(all),
            arena.take<double>(training),
            arena.take<double>(outputs > 1 ? training : 0),
            arena.take<double>(nodes),
            arena.take<double>(rule == LeafRule::newton ? nodes : 0),
            arena.take<u32>(rule == LeafRule::quantile ? training : 0),
            arena.take<u32>(rule == LeafRule::quantile ? nodes : 0)};
  }

  [[nodiscard]] double weight(u32 row) const { return weights != nullptr ? weights[row] : 1; }
  [[nodiscard]] bool trains(u32 row) const { return roles[row] == Role::drawn || roles[row] == Role::left_out; }
  [[nodiscard]] double* scores_of(u32 output) const { return scores + std::size_t{output} * all_rows; }

  /// The weighted mean of `figure(row)` over the rows for which `counts(row)` holds.
  template <class Counts, class Figure>
  [[nodiscard]] double mean_over(const Counts& counts, const Figure& figure) const {
    double sum = 0;
    double total = 0;
    for (u32 row = 0; row < all_rows; ++row) {
      if (!counts(row)) continue;
      sum += weight(row) * figure(row);
      total += weight(row);
    }
    return sum / total;
  }
  [[nodiscard]] double mean_target() const {
    return mean_over([this](u32 row) { return trains(row); }, [this](u32 row) { return targets[row]; });
  }
};

struct LossFunctions {
  /// With more than two classes it is the softmax.
  Link link;
  /// Writes the first score of each output. `scores` has room for one for each class.
  void (*initial_scores)(const BoostState& state, u32 classes, double* scores);
  /// Works out what a stage's trees share. It may be null.
  void (*start_stage)(BoostState& state);
  /// Writes the negative gradients for an output.
  void (*set_gradients)(const BoostState& state, u32 output);
  /// Writes the values of the leaves among `nodes` nodes. Null where the means of the gradients are right.
  void (*fit_leaves)(const BoostState& state, u32 nodes);
  double (*loss_of)(const BoostState& state, u32 row);
};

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
