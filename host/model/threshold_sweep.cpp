#include "host/model/threshold_sweep.hpp"

#include <algorithm>
#include <functional>

namespace sapwood {

std::vector<SweepPoint> sweep_thresholds(std::vector<ScoredRow> rows) {
  std::erase_if(rows, [](const ScoredRow& row) { return !(row.weight > 0); });
  std::ranges::stable_sort(rows, std::greater(), &ScoredRow::score);
  std::vector<SweepPoint> sweep;
  SweepPoint point;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    point.threshold = rows[i].score;
    (rows[i].is_positive ? point.positives : point.negatives) += rows[i].weight;
    if (i + 1 == rows.size() || rows[i + 1].score != point.threshold) sweep.push_back(point);
  }
  return sweep;
}

double area_under_roc(const std::vector<SweepPoint>& sweep) {
  double area = 0;
  SweepPoint before;
  for (const SweepPoint& point : sweep) {
    area += (point.negatives - before.negatives) * (point.positives + before.positives) / 2;
    before = point;
  }
  return area / before.positives / before.negatives;
}

}  // namespace sapwood
