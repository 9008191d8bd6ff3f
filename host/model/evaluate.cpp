#include "host/model/evaluate.hpp"

#include <algorithm>

#include "host/core/require.hpp"
#include "host/model/tally.hpp"

namespace sapwood {
namespace {

/// The results that are held at one time.
constexpr std::uint32_t chunk_values = 1U << 20;

}  // namespace

Metrics evaluate(const Model& model, const Dataset& data, const PredictOptions& options) {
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
      if (truth.classifies()) tally.add_class(first + i, labels[i], &probabilities[at], width);
      for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(first + i, k, values[at + k]);
    }
  }
  return tally.metrics();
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
        tally.add_class(row, prediction.label(), probabilities.data(), model.n_outputs());
      }
      for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(row, k, prediction.value(k));
    }
  }
  std::vector<Metrics> metrics(tallies.size());
  std::ranges::transform(tallies, metrics.begin(), &Tally::metrics);
  return metrics;
}

}  // namespace sapwood
