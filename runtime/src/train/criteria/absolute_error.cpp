// Absolute error: a side's loss is its rows' weighted distance from its median, and a cut scores the loss it removes.
#include "sapwood/train/criteria/criteria.hpp"

namespace sapwood::detail {
namespace {

// Rows below the median m add m - y, and the others y - m. For 1, 2 and 7 that is (2 - 1) + (2 + 7 - 2 x 2) = 6.
i64 side_loss(const OrderStatistics& order) {
  const OrderStatistics::Total& all = order.side();
  const OrderStatistics::Quantile median = order.reaching((all.weight + 1) / 2);
  return median.steps * (2 * i64{median.below.weight} - all.weight) + all.sum - 2 * median.below.sum;
}

/// Where the running weight is exactly a half between two rows, the median lies midway between them.
double side_value(const OrderStatistics& order) {
  const u32 weight = order.side().weight;
  return (order.target_of(order.reaching((weight + 1) / 2)) + order.target_of(order.reaching(weight / 2 + 1))) / 2;
}

double gain(const NodeSums& node, double cut_score) { return maximum(cut_score, 0.0) / node.values; }

NodeSummary summarise(const NodeView& view, bool with_impurity) {
  return summarise_in_order(absolute_error_scores, view, with_impurity);
}

double value_of(const NodeView& view, u32 output) { return value_in_order(absolute_error_scores, view, output); }

}  // namespace

const ScoreFunctions absolute_error_scores{nullptr, nullptr, nullptr,   nullptr,   false,
                                           nullptr, nullptr, side_loss, side_value};
const ImpurityFunctions absolute_error_impurity{gain, summarise, value_of, 1};

}  // namespace sapwood::detail
