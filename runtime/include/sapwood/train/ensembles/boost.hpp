// Gradient boosting: its rows, its scores, and early stopping. train/losses has what differs from loss to loss.
#pragma once

#include "sapwood/train/ensembles/ensemble.hpp"
#include "sapwood/train/losses/losses.hpp"

namespace sapwood::detail {

class Boost final : public Ensemble {
 public:
  struct Arrays {
    BoostState state;
    /// By class, or one in regression.
    double* initial_scores;
    Selection* held_out;
  };

  static constexpr Code check(const Shape& shape, const Parameters& p) {
    const LossTraits& loss = traits_of(p.loss);
    if (loss.targets == LossTargets::none || loss.is_for_classes() != (p.task == Task::classify)) return Code::bad_loss;
    if (loss.targets == LossTargets::two_classes && shape.outputs > 2) return Code::bad_loss;
    if (loss.leaves != LeafRule::quantile) return Code::ok;
    // These leaves are not made of the sums by which cuts are scored and constrained.
    if (p.monotonic_cst != nullptr) return Code::bad_monotonic_cst;
    return p.l2_regularization > 0 ? Code::bad_l2_regularization : Code::ok;
  }
  static constexpr void adjust(const Setup& setup, Extent& extent) {
    extent.trees_per_stage = setup.shape.outputs > 2 ? setup.shape.outputs : 1;
    extent.values = 1;
    extent.of_counts = traits_of(setup.parameters.loss).targets == LossTargets::counts;
    extent.weighted = extent.weighted || is_second_order(setup.parameters);
    // A classifier's gradients are float32, and so have no digits that a centre would save.
    extent.uncentred = setup.parameters.l2_regularization > 0 || setup.parameters.task == Task::classify;
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {BoostState::lay_out(arena, setup), arena.take<double>(setup.shape.outputs),
            arena.take<Selection>(setup.shape.outputs)};
  }
  Boost(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare() override;
  void start_tree(u64 seed, u32 output) override;
  Status finish_tree(NewTree tree) override;
  Status finish(Status ending) override;

 private:
  void draw_rows(u32* counts) override;
  u32 leaf_word(const Samples& samples, const Node& leaf, u32 word) override;
  [[nodiscard]] bool stops_early() const { return parameters().n_iter_no_change != 0; }
  Status start_model();
  [[nodiscard]] u32 encode(double value) const;
  [[nodiscard]] double decode(u32 word) const;
  void load(const Dataset& data, u32 first, Role role) const;
  Status load_rows();
  void hold_out() const;
  void start_scores();
  template <class Visit>
  void visit_scores(u32 output, const Visit& visit) const;
  u32 word_of_step(double step);
  void add_quantile_leaves(NewTree tree);
  void round_scores() const;
  void replay(Tree tree, bool with_drawn_rows) const;
  void draw_subsample() const;
  [[nodiscard]] double mean_loss(bool held_out) const;
  void judge_stage();
  [[nodiscard]] bool has_diverged() const;

  const LossFunctions& loss_;
  /// Null unless early stopping has separate rows.
  const Dataset* validation_;
  Threads threads_;
  BoostState state_;
  double* initial_scores_;
  Selection* held_out_;
  /// The trees of a resumed model that have yet to be added to the scores.
  Trees old_trees_ = Trees::end();
  /// What stored leaves are multiples of; 0 for any float32.
  double step_ = 0;
  /// Of the base alone, or of the resumed model if that is worse.
  double base_loss_ = 0;
  double base_held_out_loss_ = 0;
  double best_loss_ = infinity;
  double last_improvement_ = infinity;
  /// The rows that a stage may draw.
  u32 candidates_ = 0;
  /// Of the tree that is growing.
  u32 tree_output_ = 0;
  u32 idle_stages_ = 0;
  u32 trees_since_best_ = 0;
  /// A resumed model with too many trees for its plain sums was fitted to their rounding, as XGBoost's and version 1's
  /// were. Exact sums would spoil it, so it goes on with plain ones.
  bool rounds_scores_ = false;
  bool has_wild_leaf_ = false;
};

inline constexpr EnsemblePart boost_part{create<Ensemble, Boost>, Fitted::gradients, Boost::check, Boost::adjust};

}  // namespace sapwood::detail
