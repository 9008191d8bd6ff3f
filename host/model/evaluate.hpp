// Scores a classifier or a regressor against known targets, as scikit-learn's metrics do.
#pragma once

#include <vector>

#include "host/model/metric.hpp"
#include "host/model/predict.hpp"

namespace sapwood {

/// Rows count by their weights. A class number that the model lacks is always predicted wrongly. positive_class() gives
/// `positive`. Throws Error.
Metrics evaluate(const Model& model, const Dataset& data, const PredictOptions& options = {},
                 std::optional<std::uint32_t> positive = {});
/// The metrics after each stage, in one walk of the trees.
std::vector<Metrics> evaluate_stages(const Model& model, const Dataset& data);

/// What no model is needed for: always the commonest class, with the classes' shares as probabilities, or the mean.
struct Baseline {
  /// Of the model's own classes.
  std::uint32_t label = 0;
  Metrics metrics;
};

/// Classifies if `data` has classes. Throws Error.
Baseline baseline_of(const Dataset& data, std::optional<std::uint32_t> positive = {});

}  // namespace sapwood
