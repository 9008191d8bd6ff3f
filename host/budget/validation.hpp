// Which rows are held out, and which are trained on.
#pragma once

#include <deque>

#include "host/budget/folds.hpp"

namespace sapwood::budget {

class Validation {
 public:
  struct Fold {
    const Sample& training;
    const Sample& held_out;
  };

  /// `parameters` has the user's seed and class weights. Throws Error if no rows can be held out.
  Validation(const Problem& problem, const Parameters& parameters);

  /// The rows that the final model is trained on.
  [[nodiscard]] const Sample& all() const { return samples_.front(); }
  [[nodiscard]] const std::vector<Fold>& folds() const { return folds_; }
  /// The held-out rows, for people.
  [[nodiscard]] const std::string& summary() const { return summary_; }

 private:
  void make_folds(const Problem& problem, std::uint64_t seed);
  void take_folds(const WindowProblem& windows, const std::vector<double>& class_weights);

  std::deque<Sample> samples_;
  std::vector<Fold> folds_;
  std::string summary_;
};

}  // namespace sapwood::budget
