// Adds up the metrics of predictions, row by row.
#pragma once

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/model/evaluate.hpp"
#include "host/model/scaled_weights.hpp"

namespace sapwood {

/// The targets and weights, and what the metrics need to know of them.
class Truth {
 public:
  Truth(const Model& model, const Dataset& data)
      : data_(data), weights_(data.weights), classify_(model.header().task == Task::classify) {
    if (model.header().task == Task::none) throw Error("this kind of model has no target to be scored against");
    if (data.features.columns != model.n_features() || data.targets.rows != rows() ||
        data.targets.columns != (classify_ ? 1 : model.n_outputs()) || (weighted() && data.weights.rows != rows())) {
      throw Error(describe(Code::shape_mismatch));
    }
    for (std::uint32_t row = 0; row < rows(); ++row) total_weight_ += weight(row);
    if (!(total_weight_ > 0)) throw Error("there are no rows, or none with any weight, to score");
    if (classify_) return;
    for (std::uint32_t k = 0; k < model.n_outputs(); ++k) spreads_.push_back(spread_of(k));
  }

  [[nodiscard]] bool classifies() const { return classify_; }
  [[nodiscard]] std::uint32_t rows() const { return data_.features.rows; }
  [[nodiscard]] double target(std::uint32_t row, std::uint32_t k = 0) const { return data_.targets.at<double>(row, k); }
  [[nodiscard]] double weight(std::uint32_t row) const { return weights_[row]; }
  [[nodiscard]] double total_weight() const { return total_weight_; }
  /// For each regression output, the weighted sum of squares about its mean.
  [[nodiscard]] const std::vector<double>& spreads() const { return spreads_; }

 private:
  [[nodiscard]] bool weighted() const { return data_.weights.data != nullptr; }

  /// Measured from the first target that has weight, so that a constant one has no spread at all.
  [[nodiscard]] double spread_of(std::uint32_t k) const {
    std::uint32_t first = 0;
    while (weight(first) == 0) ++first;
    const auto shifted = [&](std::uint32_t row) { return target(row, k) - target(first, k); };
    double mean = 0;
    double sum = 0;
    for (std::uint32_t row = 0; row < rows(); ++row) mean += weight(row) / total_weight_ * shifted(row);
    for (std::uint32_t row = 0; row < rows(); ++row) sum += weight(row) * std::pow(shifted(row) - mean, 2);
    return sum;
  }

  const Dataset& data_;
  ScaledWeights weights_;
  bool classify_;
  double total_weight_ = 0;
  std::vector<double> spreads_;
};

class Tally {
 public:
  explicit Tally(const Truth& truth) : truth_(truth), squares_(truth.spreads().size()) {}

  /// For the accuracy alone.
  void add_label(std::uint32_t row, double label) {
    if (label == truth_.target(row)) right_ += truth_.weight(row);
  }

  void add_class(std::uint32_t row, double label, const float* probabilities, std::uint32_t classes) {
    const double actual = truth_.target(row);
    const double p = actual >= 0 && actual < classes ? probabilities[static_cast<std::uint32_t>(actual)] : 0.0F;
    add_label(row, label);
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

}  // namespace sapwood
