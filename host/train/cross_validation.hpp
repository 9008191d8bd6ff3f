// Scores a whole way of training. Each fold's model is trained from the start, with any search, feature and threshold,
// so the rows that score it have chosen nothing.
#pragma once

#include "host/model/outcomes.hpp"
#include "host/train/train.hpp"
#include "host/window/folds.hpp"

namespace sapwood {

/// Every fold lists its rows, so this bounds the memory, and the time that a mistyped number costs.
inline constexpr std::uint32_t most_cv_folds = 1000;

/// Deals rows or windows into folds, and gathers what each fold's model says of those that it was not trained on.
class CrossValidator {
 public:
  /// Of the request, the metric, the seed and the threads count here. There are fewer than `count` folds, with a note,
  /// if the data cannot fill them. The data must outlive this. Both throw Error.
  CrossValidator(const Dataset& data, const Description& description, const Groups& groups, std::uint32_t count,
                 const TrainingRequest& request);
  /// `group_names` is empty unless the user has grouped the recordings.
  CrossValidator(const Recordings& recordings, const Description& description, const WindowOptions& window,
                 const std::vector<std::string>& group_names, std::uint32_t count, const TrainingRequest& request);

  [[nodiscard]] std::size_t n_folds() const { return folds_.size(); }
  [[nodiscard]] const WindowFolds::Fold& fold(std::size_t number) const { return folds_.at(number); }

  /// Trains the fold's model, and scores it. Throws Error, which names the fold.
  void run(std::size_t number, TrainingRequest request);
  /// Scores a model that the caller has trained on the fold's rows. It may number the categories in a way of its own,
  /// and `features` then has the held-out rows in that way.
  void score(std::size_t number, const ModelFile& file, const Matrix* features = nullptr);

  /// Once every fold has been scored, in order.
  [[nodiscard]] const CrossValidation& result() const { return result_; }

 private:
  CrossValidator(const Description& description, const TrainingRequest& request);
  void take(WindowFolds dealt, std::uint32_t asked);
  void note_rare_classes(const Dataset& data);
  [[nodiscard]] ModelFile train_fold(const WindowFolds::Fold& fold, TrainingRequest request) const;

  Description description_;
  PredictOptions options_;
  /// One or the other.
  Dataset data_{};
  std::optional<Recordings> recordings_;
  WindowOptions window_;
  /// Empty, or one for each row or window.
  std::vector<std::uint32_t> groups_;
  std::vector<WindowFolds::Fold> folds_;
  CrossValidation result_;
};

}  // namespace sapwood
