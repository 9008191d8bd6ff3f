// Gradient boosting's losses: where the scores start, what each tree fits, and what its leaves should be.
#pragma once

#include "ensemble/session.hpp"

namespace sapwood::detail {

enum class Role : u8 { ignored, drawn, left_out, held_out };

/// What boosting keeps by row. Validation rows follow the training rows.
struct BoostRows {
  u32 training = 0;
  u32 all = 0;
  /// The label, or the target less the model's offset.
  double* targets = nullptr;
  /// Null for equal weights.
  double* weights = nullptr;
  Role* roles = nullptr;
  /// All rows' scores for one output, then for the next. They add up the model's leaves as stored.
  double* scores = nullptr;

  [[nodiscard]] double weight(u32 row) const { return weights != nullptr ? weights[row] : 1; }
  [[nodiscard]] bool trains(u32 row) const { return roles[row] == Role::drawn || roles[row] == Role::left_out; }
  [[nodiscard]] double* scores_of(u32 output) const { return scores + std::size_t{output} * all; }
};

/// For each node of the latest tree. `value` ends up as the leaf's value, before the learning rate.
struct LeafSums {
  double value;
  double curvature;
};

class Losses {
 public:
  Losses(Session& session, const BoostRows& rows);

  /// Writes each output's first score to `values`.
  void initial_scores(LeafSums* values) const;
  /// Works out what the stage's trees share. Call it before the stage's first tree, and once for the base.
  void start_stage();
  /// Writes the targets, and any weights, of the tree for an output.
  void set_gradients(u32 output) const;
  /// Whether the tree's own leaves, the means of the gradients, are right as they are.
  [[nodiscard]] bool keeps_means() const { return loss_ == Loss::squared_error; }
  void fit_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const;
  /// Over the held-out rows, or else the training rows.
  [[nodiscard]] double mean_loss(bool held_out) const;

 private:
  [[nodiscard]] bool classifies() const { return loss_ >= Loss::log_loss; }
  [[nodiscard]] double quantile() const { return loss_ == Loss::quantile ? session_.parameters.alpha : 0.5; }
  [[nodiscard]] u32 list_training_rows() const;
  [[nodiscard]] double curvature(double gradient) const;
  [[nodiscard]] double log_sum_exp(u32 row) const;
  [[nodiscard]] double loss_of(u32 row) const;
  void initial_class_scores(LeafSums* values) const;
  void set_class_gradients(u32 output) const;
  void fit_newton_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const;
  void fit_quantile_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const;

  Session& session_;
  const BoostRows& rows_;
  /// By training row: the tree's targets and weights, and room for row numbers.
  double* gradients_;
  double* tree_weights_;
  u32* order_;
  /// With several classes, each row's log of the sum of e^score at the start of the stage.
  double* normalisers_;
  double huber_delta_ = 0;
  /// The base's delta measures every stage. A stage's own shrinks with its residuals, and would flatter it.
  double first_delta_ = 0;
  u32 outputs_;
  Loss loss_;
  bool second_order_;
};

/// A classifier's leaf moves a score by at most this, learning rate included. Newton's step is unbounded where a
/// leaf's rows are all confidently predicted, and one of them wrongly; an unbounded step wrecks the fit.
inline constexpr double max_score_step = 8;

}  // namespace sapwood::detail
