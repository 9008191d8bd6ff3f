// What each threshold on a score would let through: the points of a ROC or a precision-recall curve.
#pragma once

#include <vector>

namespace sapwood {

struct ScoredRow {
  float score = 0;
  bool is_positive = false;
  double weight = 1;
};

/// The weights of the rows that score at least `threshold`.
struct SweepPoint {
  float threshold = 0;
  double positives = 0;
  double negatives = 0;
};

/// A point for each different score among the rows that have weight, from the highest down. The last has all rows.
std::vector<SweepPoint> sweep_thresholds(std::vector<ScoredRow> rows);

/// The chance that a positive row scores above a negative one, where a tie counts half. There must be some of each.
double area_under_roc(const std::vector<SweepPoint>& sweep);

}  // namespace sapwood
