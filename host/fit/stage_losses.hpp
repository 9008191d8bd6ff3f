// Measures a boosted model's loss on its training rows after each stage. Training never does, since it would be slower.
#pragma once

#include <optional>
#include <vector>

#include "host/core/executor.hpp"
#include "host/fit/draws.hpp"

namespace sapwood {

/// Weighted means, in scikit-learn's units: the squared or absolute error, the pinball loss, Huber's loss with the
/// stage's own delta, the deviance of counts or of two classes, the log loss of more, or the exponential loss.
struct StageLoss {
  /// After the stage, on the rows that it drew.
  double drawn = 0;
  /// On the rows that its subsample left out. NaN if there are none.
  double left_out = 0;
  /// The same before the stage, for the first that is measured. NaN for the others.
  double left_out_before = 0;
};

/// It keeps each row's scores, so that all stages together walk the trees once.
class StageLosses {
 public:
  /// `data` and `parameters` are those of one call of fit(), and stay in place. If that had separate validation rows,
  /// n_iter_no_change is 0 here, since it held none of `data` out.
  StageLosses(const Dataset& data, const Parameters& parameters);
  StageLosses(const StageLosses&) = delete;
  StageLosses& operator=(const StageLosses&) = delete;

  /// For the stages from `first` up to `end`. A later call goes on from there or beyond, with the same model or a
  /// longer one.
  std::vector<StageLoss> measure(const Model& model, std::uint32_t first, std::uint32_t end, Executor& executor);

 private:
  void load_weights();
  void start_scores(const Model& model);
  void add_trees(const Model& model, const std::vector<Tree>& stage, Executor& executor);
  /// Sets `drawn` and `left_out`.
  StageLoss mean_losses(Executor& executor) const;
  StageLoss measure_stage(const Model& model, const std::vector<Tree>& stage, Executor& executor);

  Dataset data_;
  Parameters parameters_;
  const detail::LossFunctions& loss_;
  /// Absent unless stages draw a subsample.
  std::optional<RowDraws> draws_;
  std::uint32_t stages_done_ = 0;
  bool has_measured_ = false;

  /// It points into the arrays below.
  detail::BoostState state_;
  std::vector<double> weights_;
  std::vector<detail::Role> roles_;
  std::vector<double> targets_;
  std::vector<double> scores_;
  std::vector<float> class_scores_;
  std::vector<double> scratch_;
  std::vector<std::uint32_t> order_;
};

}  // namespace sapwood
