// Adds up the metrics of predictions, row by row.
#pragma once

#include "host/model/metric.hpp"
#include "host/model/scaled_weights.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

/// The targets and weights, and what the metrics need to know of them.
class Truth {
 public:
  /// Of classes if `data` has any, and otherwise of values. Its features are not read. Both throw Error.
  explicit Truth(const Dataset& data);
  /// Also checks that the data suits the model.
  Truth(const Model& model, const Dataset& data);

  [[nodiscard]] bool classifies() const { return classes() != 0; }
  [[nodiscard]] std::uint32_t classes() const { return data_.n_classes; }
  [[nodiscard]] std::uint32_t rows() const { return data_.targets.rows; }
  [[nodiscard]] double target(std::uint32_t row, std::uint32_t k = 0) const { return data_.targets.at<double>(row, k); }
  /// Numbers that the model lacks all count as one class after its own.
  [[nodiscard]] std::uint32_t label(std::uint32_t row) const {
    const double number = target(row);
    return number >= 0 && number < classes() ? static_cast<std::uint32_t>(number) : classes();
  }
  [[nodiscard]] double weight(std::uint32_t row) const { return weights_[row]; }
  [[nodiscard]] double total_weight() const { return total_weight_; }
  /// For each regression output, its weighted mean, and the weighted sum of squares about that.
  [[nodiscard]] const std::vector<double>& means() const { return means_; }
  [[nodiscard]] const std::vector<double>& spreads() const { return spreads_; }

 private:
  void measure_output(std::uint32_t k);

  Dataset data_;
  ScaledWeights weights_;
  double total_weight_ = 0;
  std::vector<double> means_;
  std::vector<double> spreads_;
};

/// The weights of the rows that have a class, of those that are given it, and of those that are both.
struct ClassWeights {
  double actual = 0;
  double predicted = 0;
  double right = 0;

  [[nodiscard]] double f1() const { return actual + predicted > 0 ? 2 * right / (actual + predicted) : 0; }
};

/// It may be given only some of the rows. Their r2 is then still measured against the variance of all.
class Tally {
 public:
  explicit Tally(const Truth& truth)
      : truth_(truth), classes_(truth.classifies() ? truth.classes() + 1 : 0), squares_(truth.spreads().size()) {}

  /// For all but the log loss.
  void add_label(std::uint32_t row, std::uint32_t label);
  /// With the probability that was given to the row's own class.
  void add_class(std::uint32_t row, std::uint32_t label, double probability);
  /// With a probability for each class.
  void add_class(std::uint32_t row, std::uint32_t label, const float* probabilities);
  void add_value(std::uint32_t row, std::uint32_t k, double value);

  /// The last is for the labels that the model lacks.
  [[nodiscard]] const std::vector<ClassWeights>& classes() const { return classes_; }
  /// Some row with weight must have been added. positive_class() gives `positive`.
  [[nodiscard]] Metrics metrics(std::optional<std::uint32_t> positive = {}) const;

 private:
  [[nodiscard]] Metrics class_metrics(std::optional<std::uint32_t> positive) const;
  [[nodiscard]] Metrics value_metrics() const;

  const Truth& truth_;
  double weight_ = 0;
  double right_ = 0;
  double loss_ = 0;
  double absolute_ = 0;
  std::vector<ClassWeights> classes_;
  std::vector<double> squares_;
};

}  // namespace sapwood
