// Rows to train on and rows to judge by.
#pragma once

#include "host/budget/objective.hpp"
#include "host/budget/problem.hpp"

namespace sapwood::budget {

/// Scales weights so that their mean is 1.
std::vector<double> with_mean_one(std::vector<double> weights);

/// Some or all rows of a Dataset.
class Sample {
 public:
  /// A view of all rows. `importance` is what each counts for in a score: its weight times its class's.
  Sample(const Dataset& data, std::vector<double> importance, const RankedWindows* windows = nullptr);
  /// A copy of some.
  Sample(const Sample& whole, const std::vector<std::uint32_t>& rows);
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] std::uint32_t rows() const { return data_.features.rows; }
  /// The first target, and the importances.
  [[nodiscard]] const Targets& targets() const { return targets_; }
  /// Null unless these rows are the training windows of a fold.
  [[nodiscard]] const RankedWindows* windows() const { return windows_; }

 private:
  void set_targets(std::vector<double> importance);

  Dataset data_;
  const RankedWindows* windows_ = nullptr;
  std::vector<float> features_;
  std::vector<double> values_;
  std::vector<double> weights_;
  Targets targets_;
};

/// How the search's fits run.
FitOptions fit_options(const Problem& problem, unsigned threads);

}  // namespace sapwood::budget
