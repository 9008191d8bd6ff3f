// What models said about some rows, beside the truth, in a few numbers a row however many classes there are.
#pragma once

#include <span>

#include "host/model/groups.hpp"
#include "host/model/metric.hpp"
#include "host/model/model_file.hpp"
#include "host/model/predict.hpp"

namespace sapwood {

/// An isolation forest counts as a classifier of two classes: 0 is normal, and 1 is any other label.
struct Outcomes {
  /// `normal_label` is a class; for an isolation forest, whose `task` is none, it is what the table calls normal rows.
  /// Throws Error.
  Outcomes(Task task, std::vector<std::string> classes, const std::optional<std::string>& normal_label);
  Outcomes(const ModelFile& file, const std::optional<std::string>& normal_label)
      : Outcomes(file.model().header().task, file.description().classes, normal_label) {}

  /// Appends one fold. Its targets are numbers among `classes`, of which the model may lack some. An isolation forest's
  /// rows are all normal if they have no targets. `row_groups` may be empty. Throws Error.
  void add(const ModelFile& file, const Dataset& data, std::span<const std::uint32_t> row_groups = {},
           const PredictOptions& options = {});
  /// Puts other labels, such as smoothed ones, in the place of the model's. Probabilities and scores stay.
  void relabel(std::span<const std::int32_t> predicted);

  [[nodiscard]] std::uint32_t rows() const { return fold_ends.empty() ? 0 : fold_ends.back(); }
  /// The targets and the weights.
  [[nodiscard]] Dataset truth() const;

  Task task;
  std::vector<std::string> classes;
  /// The user's, or else that of the models' operating point. Any other label is an alarm.
  std::optional<std::uint32_t> normal;
  /// The names are the caller's to give.
  Groups groups;
  std::vector<std::uint32_t> fold_ends;

  /// Row after row.
  std::vector<double> targets;
  std::vector<double> values;
  std::uint32_t n_targets = 1;
  /// Empty for equal weights.
  std::vector<double> weights;
  std::vector<std::uint32_t> labels;
  /// The probability of the row's own class, and of the label that it was given.
  std::vector<float> probabilities;
  std::vector<float> confidences;
  /// Higher for a row that is less like the class `normal`, or without one the class 0.
  std::vector<float> alarm_scores;
};

/// Each row's outcome is that of a model which was trained without it.
struct CrossValidation {
  Outcomes outcomes;
  /// None for an isolation forest, whose score is its false alarms.
  std::optional<Metric> metric;
  /// What was held out together, such as "whole groups".
  std::string units;
  std::vector<std::string> notes;
};

}  // namespace sapwood
