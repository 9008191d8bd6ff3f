#include "host/budget/class_weights.hpp"

#include "host/model/scaled_weights.hpp"

namespace sapwood::budget {

std::vector<double> balanced_weights(const Dataset& data) {
  const ScaledWeights row_weights(data.weights);
  std::vector<double> weights(data.n_classes);
  double total = 0;
  for (std::uint32_t row = 0; row < data.targets.rows; ++row) {
    weights[data.targets.at<std::uint32_t>(row)] += row_weights[row];
    total += row_weights[row];
  }
  for (double& weight : weights) weight = weight > 0 ? total / data.n_classes / weight : 1;
  return weights;
}

std::vector<double> class_weights_of(const Dataset& data, const Parameters& parameters) {
  if (parameters.class_weight == ClassWeight::none) return {};
  if (parameters.class_weight != ClassWeight::given) return balanced_weights(data);
  return {parameters.class_weights, parameters.class_weights + data.n_classes};
}

std::vector<double> importance_of(const Dataset& data, const std::vector<double>& class_weights) {
  const ScaledWeights row_weights(data.weights);
  std::vector<double> importance(data.targets.data != nullptr ? data.targets.rows : data.features.rows);
  for (std::uint32_t row = 0; row < importance.size(); ++row) {
    importance[row] = row_weights[row];
    if (!class_weights.empty()) importance[row] *= class_weights[data.targets.at<std::uint32_t>(row)];
  }
  return importance;
}

}  // namespace sapwood::budget
