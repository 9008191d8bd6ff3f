// All figures on some outcomes: overall, and for each class, fold and group. docs/evaluation.md has the definitions.
#pragma once

#include "host/model/evaluate.hpp"
#include "host/model/outcomes.hpp"
#include "host/model/tally.hpp"
#include "host/model/threshold_sweep.hpp"

namespace sapwood {

/// An alarm is any label but the normal one.
struct AlarmCount {
  std::uint32_t rows = 0;
  std::uint32_t alarms = 0;
  /// By weight. None if no row has any.
  std::optional<double> share;
};

/// Of some or all rows.
struct Scores {
  /// A group's.
  std::string name;
  std::uint32_t rows = 0;
  Metrics metrics;
  /// With a normal class: among the other rows, whose share is the recall, and among the normal ones.
  AlarmCount found;
  AlarmCount false_alarms;
  /// With a normal class or two classes, if there are rows on both sides.
  std::optional<double> auc;
};

struct ClassScores {
  std::uint32_t rows = 0;
  ClassWeights weights;
};

struct ConfusionCell {
  std::uint32_t actual = 0;
  std::uint32_t predicted = 0;
  /// In the rows' own unit, which may overflow, and with the mean weight as 1. Without weights both are a count.
  double weight = 0;
  double rows = 0;
};

struct Scorecard {
  Scores all;
  Baseline baseline;
  std::optional<std::uint32_t> positive;
  /// One for each class, and one more if some rows have labels that the model lacks.
  std::vector<ClassScores> classes;
  /// Only the cells that have weight, so there are no more than rows.
  std::vector<ConfusionCell> confusion;
  /// Empty for one fold.
  std::vector<Scores> folds;
  /// Those that have weight.
  std::vector<Scores> groups;
};

/// Throws Error if no row has weight.
Scorecard scorecard_of(const Outcomes& outcomes);

/// The rows that are not of the class `normal` are the positives. It is the outcomes' own, or either of two classes.
std::vector<SweepPoint> sweep_alarms(const Outcomes& outcomes, std::uint32_t normal);

}  // namespace sapwood
