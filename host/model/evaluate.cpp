#include "host/model/evaluate.hpp"

#include <algorithm>

#include "host/core/require.hpp"
#include "host/model/tally.hpp"

namespace sapwood {
namespace {

/// The results that are held at one time.
constexpr std::uint32_t chunk_values = 1U << 20;

}  // namespace

Metrics evaluate(const Model& model, const Dataset& data, const PredictOptions& options,
                 std::optional<std::uint32_t> positive) {
  const Truth truth(model, data);
  Tally tally(truth);
  const std::uint32_t width = model.n_outputs();
  const std::uint32_t chunk = std::min(chunk_values / width, truth.rows());
  std::vector<std::int32_t> labels(chunk);
  std::vector<float> probabilities(std::size_t{chunk} * width);
  std::vector<double> values(probabilities.size());
  const BatchOutput output = truth.classifies()
                                 ? BatchOutput{.labels = labels.data(), .probabilities = probabilities.data()}
                                 : BatchOutput{.values = values.data()};
  for (std::uint32_t first = 0, count = 0; first < truth.rows(); first += count) {
    count = std::min(chunk, truth.rows() - first);
    predict(model, slice_rows(data.features, first, count), output, options);
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::size_t at = std::size_t{i} * width;
      if (truth.classifies()) tally.add_class(first + i, static_cast<std::uint32_t>(labels[i]), &probabilities[at]);
      for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(first + i, k, values[at + k]);
    }
  }
  return tally.metrics(positive);
}

std::vector<Metrics> evaluate_stages(const Model& model, const Dataset& data) {
  const Truth truth(model, data);
  std::vector<Tally> tallies(n_stages(model), Tally(truth));
  std::vector<std::int64_t> scratch(predictor_bytes(model.header()) / 8);
  Predictor predictor;
  require(predictor.start(model, {scratch.data(), 8 * scratch.size()}));
  std::vector<float> features(model.n_features());
  std::vector<float> probabilities(model.n_outputs());
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    for (std::uint32_t f = 0; f < features.size(); ++f) features[f] = data.features.at<float>(row, f);
    predictor.rewind();
    for (Tally& tally : tallies) {
      predictor.add_stage(features);
      const Prediction& prediction = predictor.prediction();
      if (truth.classifies()) {
        prediction.probabilities(probabilities.data());
        tally.add_class(row, static_cast<std::uint32_t>(prediction.label()), probabilities.data());
      }
      for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(row, k, prediction.value(k));
    }
  }
  std::vector<Metrics> metrics(tallies.size());
  std::ranges::transform(tallies, metrics.begin(), [](const Tally& tally) { return tally.metrics(); });
  return metrics;
}

Baseline baseline_of(const Dataset& data, std::optional<std::uint32_t> positive) {
  const Truth truth(data);
  Tally tally(truth);
  if (!truth.classifies()) {
    for (std::uint32_t row = 0; row < truth.rows(); ++row) {
      for (std::uint32_t k = 0; k < truth.means().size(); ++k) tally.add_value(row, k, truth.means()[k]);
    }
    return {0, tally.metrics()};
  }
  std::vector<double> weights(truth.classes() + 1);
  for (std::uint32_t row = 0; row < truth.rows(); ++row) weights[truth.label(row)] += truth.weight(row);
  weights.back() = 0;  // no model gives a label that it lacks any probability
  const auto commonest = static_cast<std::uint32_t>(std::ranges::max_element(weights) - weights.begin());
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    tally.add_class(row, commonest, weights[truth.label(row)] / truth.total_weight());
  }
  return {commonest, tally.metrics(positive)};
}

}  // namespace sapwood
