// Scores a candidate by what its models say about the rows that were held out of them.
#pragma once

#include "host/budget/calibration.hpp"
#include "host/budget/validation.hpp"
#include "host/model/predict.hpp"

namespace sapwood::budget {

/// A candidate's model for each of the Validation's folds.
using FoldModels = std::span<const ModelBytes>;

/// What the first `stages` stages of the models say about the held-out rows of all folds.
std::vector<HeldOutRow> held_out_rows(const Validation& validation, FoldModels models,
                                      std::uint32_t stages = all_stages);

class Scorer {
 public:
  /// `parameters` has the user's class weights and loss. Throws Error if the metric does not suit the task.
  Scorer(const Problem& problem, const Validation& validation, const Parameters& parameters);

  /// As BudgetRecord::metric.
  [[nodiscard]] std::string name() const;
  /// The metric's own value.
  [[nodiscard]] double score(FoldModels models) const;
  /// How far a score is from perfect, so that lower is better for every metric.
  [[nodiscard]] double error_of(double score) const;
  /// Whether the score goes by labels alone, so that log_loss() has more to tell.
  [[nodiscard]] bool counts_labels() const;
  /// Errors that lie no more than this above `error` are tied with it.
  [[nodiscard]] double noise(double error) const;
  /// What decides between tied classifiers, whose score has this `error`.
  [[nodiscard]] double log_loss(FoldModels models, double error) const;
  /// About the nanoseconds that log_loss() takes.
  [[nodiscard]] double log_loss_work() const;

  /// Sets the score of always giving one answer.
  void set_baseline(BudgetRecord& record) const;

 private:
  /// The targets and importances of the held-out rows, one fold after another.
  [[nodiscard]] Dataset pooled_rows() const;
  [[nodiscard]] double score_labels(FoldModels models) const;
  [[nodiscard]] ThresholdFinder thresholds_of(FoldModels models) const;
  [[nodiscard]] double score_values(const Model& model, const Sample& held_out) const;
  [[nodiscard]] double own_log_loss(const Model& model, const Sample& held_out) const;

  const Problem& problem_;
  const Validation& validation_;
  PredictOptions predict_options_;
  Metric metric_;
  /// Whether the score is the part of the other rows that is found at the rate of false alarms.
  bool scores_alarms_;
  bool is_class_weighted_;
  /// The quantile that the user's loss aims at, if that is not the mean and no metric is named.
  std::optional<double> quantile_;
  std::optional<std::uint32_t> positive_;
  Targets pooled_;
  /// The rows of equal weight that would pin the score down as well as the held-out ones do.
  double effective_rows_ = 0;
};

}  // namespace sapwood::budget
