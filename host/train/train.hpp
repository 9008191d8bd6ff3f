// Trains whatever was asked for: by parameters or within a budget, on rows or on windows of recordings.
#pragma once

#include "host/budget/budget.hpp"
#include "host/fit/fit_windows.hpp"

namespace sapwood {

/// Without a budget, an absent `kind` is a forest, `settings` are all of the parameters, and boosting stops early by
/// `validation`. Recordings have groups of their own, and take `validation_recordings` in place of `validation`.
struct TrainingRequest : SearchOptions {
  std::optional<Budget> budget{};
  const Recordings* validation_recordings = nullptr;
  /// A model to add trees to. continued_settings() gives the `settings` that keep its parameters.
  const ModelFile* continued = nullptr;
  bool oob_score = false;
  /// For boosting on rows, with no budget: called after each stage, with the model so far. True ends the training.
  std::function<bool(const ModelFile& model)> after_stage{};
};

/// Classifies if `data` has classes. `description` has the features' ranges. Throws Error.
TrainingResult train(const Dataset& data, const Description& description, const TrainingRequest& request);
/// `description` has the targets, the classes and `recordings`, but no features. Throws Error.
TrainingResult train(const Recordings& recordings, const Description& description, const WindowOptions& window,
                     const TrainingRequest& request);

}  // namespace sapwood
