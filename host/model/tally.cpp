#include "host/model/tally.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

Dataset suited_to(const Model& model, Dataset data) {
  const Task task = model.header().task;
  if (task == Task::none) throw Error("this kind of model has no target to be scored against");
  if (data.features.columns != model.n_features() || data.targets.rows != data.features.rows ||
      data.targets.columns != (task == Task::classify ? 1 : model.n_outputs())) {
    throw Error(describe(Code::shape_mismatch));
  }
  data.n_classes = task == Task::classify ? model.n_outputs() : 0;
  return data;
}

}  // namespace

Truth::Truth(const Dataset& data) : data_(data), weights_(data.weights) {
  if (data.weights.data != nullptr && data.weights.rows != rows()) throw Error(describe(Code::shape_mismatch));
  for (std::uint32_t row = 0; row < rows(); ++row) total_weight_ += weight(row);
  if (!(total_weight_ > 0)) throw Error("there are no rows, or none with any weight, to score");
  if (classifies()) return;
  for (std::uint32_t k = 0; k < data.targets.columns; ++k) measure_output(k);
}

Truth::Truth(const Model& model, const Dataset& data) : Truth(suited_to(model, data)) {}

/// Measured from the first target that has weight, so that a constant one has no spread at all.
void Truth::measure_output(std::uint32_t k) {
  std::uint32_t first = 0;
  while (weight(first) == 0) ++first;
  const auto shifted = [&](std::uint32_t row) { return target(row, k) - target(first, k); };
  double mean = 0;
  double sum = 0;
  for (std::uint32_t row = 0; row < rows(); ++row) mean += weight(row) / total_weight_ * shifted(row);
  for (std::uint32_t row = 0; row < rows(); ++row) sum += weight(row) * std::pow(shifted(row) - mean, 2);
  means_.push_back(target(first, k) + mean);
  spreads_.push_back(sum);
}

void Tally::add_label(std::uint32_t row, std::uint32_t label) {
  const double weight = truth_.weight(row);
  const std::uint32_t actual = truth_.label(row);
  weight_ += weight;
  classes_[actual].actual += weight;
  classes_[label].predicted += weight;
  if (label != actual) return;
  classes_[label].right += weight;
  right_ += weight;
}

void Tally::add_class(std::uint32_t row, std::uint32_t label, double probability) {
  add_label(row, label);
  loss_ -= truth_.weight(row) * std::log(std::max(probability, 0x1p-52));
}

void Tally::add_class(std::uint32_t row, std::uint32_t label, const float* probabilities) {
  const std::uint32_t actual = truth_.label(row);
  add_class(row, label, actual < truth_.classes() ? probabilities[actual] : 0.0);
}

void Tally::add_value(std::uint32_t row, std::uint32_t k, double value) {
  const double weight = truth_.weight(row);
  const double error = value - truth_.target(row, k);
  if (k == 0) weight_ += weight;
  squares_[k] += weight * error * error;
  absolute_ += weight * std::abs(error);
}

Metrics Tally::metrics(std::optional<std::uint32_t> positive) const {
  return truth_.classifies() ? class_metrics(positive) : value_metrics();
}

Metrics Tally::class_metrics(std::optional<std::uint32_t> positive) const {
  double recalls = 0;
  double with_rows = 0;
  double f1s = 0;
  double seen = 0;
  for (const ClassWeights& weights : classes_) {
    if (weights.actual + weights.predicted == 0) continue;
    f1s += weights.f1();
    ++seen;
    if (weights.actual == 0) continue;
    recalls += weights.right / weights.actual;
    ++with_rows;
  }
  return {.accuracy = right_ / weight_,
          .balanced_accuracy = recalls / with_rows,
          .f1 = positive ? classes_.at(*positive).f1() : f1s / seen,
          .log_loss = loss_ / weight_};
}

Metrics Tally::value_metrics() const {
  const auto outputs = static_cast<double>(squares_.size());
  Metrics result{.mae = absolute_ / weight_ / outputs};
  for (std::size_t k = 0; k < squares_.size(); ++k) {
    const double spread = truth_.spreads()[k] * (weight_ / truth_.total_weight());
    const double without_spread = squares_[k] == 0 ? 1 : 0;
    result.r2 += (spread > 0 ? 1 - squares_[k] / spread : without_spread) / outputs;
    result.rmse += std::sqrt(squares_[k] / weight_) / outputs;
  }
  return result;
}

}  // namespace sapwood
