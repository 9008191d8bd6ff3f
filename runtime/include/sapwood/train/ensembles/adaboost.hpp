// AdaBoost: SAMME for classes, and R2 for values. Rows that a tree gets wrong weigh more for the next.
#pragma once

#include "sapwood/train/ensembles/ensemble.hpp"

namespace sapwood::detail {

class AdaBoost final : public Ensemble {
 public:
  /// By row. A classifier's trees take the boosting weights themselves, so it needs only the first.
  struct Arrays {
    u32* leaf_of_row;
    double* weights;
    double* errors;
  };

  static constexpr Code check(const Shape& /*shape*/, const Parameters& p) {
    const bool suits = p.loss == Loss::linear || p.loss == Loss::square || p.loss == Loss::exponential;
    return suits || p.task == Task::classify ? Code::ok : Code::bad_loss;
  }
  static constexpr void adjust(const Setup& /*setup*/, Extent& extent) {
    extent.weighted = true;
    // In regression, each draw of a row counts towards a leaf's size.
    extent.leaves = extent.rows;
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const u32 regressed = setup.parameters.task == Task::regress ? setup.shape.rows : 0;
    return {arena.take<u32>(setup.shape.rows), arena.take<double>(regressed), arena.take<double>(regressed)};
  }
  AdaBoost(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare() override;
  void start_tree(u64 seed, u32 output) override;
  Status finish_tree(NewTree tree) override { return classifies() ? weigh_classifier(tree) : weigh_regressor(tree); }

 private:
  void draw_rows(u32* counts) override;
  u32 leaf_word(const Samples& samples, const Node& leaf, u32 word) override;
  void keep(NewTree tree, double log_odds);
  void end_with_perfect(NewTree tree);
  Status weigh_classifier(NewTree tree);
  double measure_losses(NewTree tree);
  Status weigh_regressor(NewTree tree);

  u32* leaf_of_row_;
  double* row_weights_;
  double* errors_;
  /// The stored weight of a tree whose log of odds is 1.
  double one_ = 0;
  double weight_so_far_ = 0;
};

inline constexpr EnsemblePart samme_part{create<Ensemble, AdaBoost>, Fitted::classes, AdaBoost::check,
                                         AdaBoost::adjust};
inline constexpr EnsemblePart adaboost_r2_part{create<Ensemble, AdaBoost>, Fitted::values, AdaBoost::check,
                                               AdaBoost::adjust};

}  // namespace sapwood::detail
