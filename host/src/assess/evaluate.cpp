#include "sapwood/host/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "sapwood/codegen/error.hpp"

namespace sapwood {
namespace {

/// The results that are held at one time.
constexpr std::uint32_t chunk_values = 1U << 20;

/// The targets and weights, and what the metrics need to know of them.
class Truth {
 public:
  Truth(const Model& model, const Dataset& data) : data_(data), classify_(model.header().task == Task::classify) {
    if (model.header().task == Task::none) throw Error("this kind of model has no target to be scored against");
    if (data.features.columns != model.n_features() || data.targets.rows != rows() ||
        data.targets.columns != (classify_ ? 1 : model.n_outputs()) || (weighted() && data.weights.rows != rows())) {
      throw Error(describe(Code::shape_mismatch));
    }
    for (std::uint32_t row = 0; row < rows(); ++row) total_weight_ += weight(row);
    if (!(total_weight_ > 0)) throw Error("there are no rows, or none with any weight, to score");
    for (std::uint32_t k = 0; !classify_ && k < model.n_outputs(); ++k) spreads_.push_back(spread_of(k));
  }

  [[nodiscard]] bool classifies() const { return classify_; }
  [[nodiscard]] std::uint32_t rows() const { return data_.features.rows; }
  [[nodiscard]] double target(std::uint32_t row, std::uint32_t k = 0) const { return data_.targets.at<double>(row, k); }
  [[nodiscard]] double weight(std::uint32_t row) const { return weighted() ? data_.weights.at<double>(row) : 1; }
  [[nodiscard]] double total_weight() const { return total_weight_; }
  /// For each regression output, the weighted sum of squares about its mean.
  [[nodiscard]] const std::vector<double>& spreads() const { return spreads_; }

 private:
  [[nodiscard]] bool weighted() const { return data_.weights.data != nullptr; }

  /// Measured from the first target, so that a constant one has no spread at all.
  [[nodiscard]] double spread_of(std::uint32_t k) const {
    const auto shifted = [&](std::uint32_t row) { return target(row, k) - target(0, k); };
    double mean = 0;
    double sum = 0;
    for (std::uint32_t row = 0; row < rows(); ++row) mean += weight(row) / total_weight_ * shifted(row);
    for (std::uint32_t row = 0; row < rows(); ++row) sum += weight(row) * std::pow(shifted(row) - mean, 2);
    return sum;
  }

  const Dataset& data_;
  bool classify_;
  double total_weight_ = 0;
  std::vector<double> spreads_;
};

class Tally {
 public:
  explicit Tally(const Truth& truth) : truth_(truth), squares_(truth.spreads().size()) {}

  void add_class(std::uint32_t row, double label, const float* probabilities, std::uint32_t classes) {
    const double actual = truth_.target(row);
    const double p = actual >= 0 && actual < classes ? probabilities[static_cast<std::uint32_t>(actual)] : 0.0F;
    if (label == actual) right_ += truth_.weight(row);
    loss_ -= truth_.weight(row) * std::log(std::max(p, 0x1p-52));
  }

  void add_value(std::uint32_t row, std::uint32_t k, double value) {
    const double error = value - truth_.target(row, k);
    squares_[k] += truth_.weight(row) * error * error;
    absolute_ += truth_.weight(row) * std::abs(error);
  }

  [[nodiscard]] Metrics metrics() const {
    const double weight = truth_.total_weight();
    const auto outputs = static_cast<double>(squares_.size());
    Metrics result{right_ / weight, loss_ / weight};
    for (std::size_t k = 0; k < squares_.size(); ++k) {
      const double spread = truth_.spreads()[k];
      result.r2 += (spread > 0 ? 1 - squares_[k] / spread : squares_[k] == 0 ? 1 : 0) / outputs;
      result.rmse += std::sqrt(squares_[k] / weight) / outputs;
      result.mae = absolute_ / weight / outputs;
    }
    return result;
  }

 private:
  const Truth& truth_;
  double right_ = 0;
  double loss_ = 0;
  double absolute_ = 0;
  std::vector<double> squares_;
};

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
  if (const Status status = predictor.start(model, {scratch.data(), 8 * scratch.size()}); !status.ok()) {
    throw Error(describe(status.code));
  }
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
