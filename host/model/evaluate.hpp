// Scores a classifier or a regressor against known targets, as scikit-learn's metrics do.
#pragma once

#include <vector>

#include "host/model/predict.hpp"

namespace sapwood {

/// The first two are a classifier's. With several outputs, each of the others is the mean over them.
struct Metrics {
  double accuracy = 0;
  /// A probability below 2^-52 counts as that.
  double log_loss = 0;
  /// For a constant target: 1 if every prediction is right, otherwise 0.
  double r2 = 0;
  double rmse = 0;
  double mae = 0;
};

/// Rows count by their weights. A class number that the model lacks is always predicted wrongly. Throws Error.
Metrics evaluate(const Model& model, const Dataset& data, const PredictOptions& options = {});
/// The metrics after each stage, in one walk of the trees.
std::vector<Metrics> evaluate_stages(const Model& model, const Dataset& data);

}  // namespace sapwood
