// What the criteria of order statistics share: they measure a side as rows join it one by one.
#include "sapwood/train/criteria/criteria.hpp"

namespace sapwood::detail {
namespace {

void take_all(OrderStatistics& order, u32 output) {
  order.start_side(output);
  for (u32 position = 0; position < order.rows(); ++position) order.add(position);
}

/// The score that squared error gives the cut, for one output.
double squared_error_score(const OrderStatistics::Total& all, const OrderStatistics::Total& right) {
  const double left_weight = all.weight - right.weight;
  const double difference =
      static_cast<double>(all.sum - right.sum) * right.weight - static_cast<double>(right.sum) * left_weight;
  return difference * difference / (left_weight * right.weight);
}

/// A negative number that rises with `score`, as the bits of a double do.
i64 below_all_gains(double score) { return static_cast<i64>(bit_cast<u64>(score) >> 12) - (i64{1} << 52); }

}  // namespace

// Where most targets are equal, as counts often are, no cut may move a median. Taking the lowest threshold would then
// peel the rows off one by one, so cuts that gain nothing are ranked by squared error.
void sweep_cuts(const ScoreFunctions& criterion, OrderStatistics& order, const Pair* pairs) {
  const u32 cuts = order.rows() - 1;
  i64* gains = order.arrays.gains;
  double* values = order.arrays.side_values;
  // Cut i lies between the pairs i and i + 1. Side 0 is its left.
  const auto measure = [&](std::size_t cut, u32 side) {
    if (key_in(pairs[cut]) == key_in(pairs[cut + 1])) return;
    gains[cut] -= criterion.side_loss(order);
    if (values != nullptr) values[2 * cut + side] = criterion.side_value(order);
  };
  double* tie_scores = order.arrays.tie_scores;
  for (u32 cut = 0; cut < cuts; ++cut) {
    gains[cut] = 0;
    tie_scores[cut] = 0;
  }
  i64 whole = 0;
  for (u32 output = 0; output < order.outputs(); ++output) {
    order.start_side(output);
    for (u32 cut = 0; cut < cuts; ++cut) {
      order.add(position_in(pairs[cut]));
      measure(cut, 0);
    }
    order.add(position_in(pairs[cuts]));
    whole += criterion.side_loss(order);
    const OrderStatistics::Total all = order.side();
    order.start_side(output);
    for (u32 cut = cuts; cut-- > 0;) {
      order.add(position_in(pairs[cut + 1]));
      measure(cut, 1);
      tie_scores[cut] += squared_error_score(all, order.side());
    }
  }
  for (u32 cut = 0; cut < cuts; ++cut) {
    gains[cut] += whole;
    if (gains[cut] == 0) gains[cut] = below_all_gains(tie_scores[cut]);
  }
}

NodeSummary summarise_in_order(const ScoreFunctions& criterion, const NodeView& view, bool with_impurity) {
  OrderStatistics& order = *view.samples.order;
  order.rank(view.node);
  const u32 outputs = with_impurity ? order.outputs() : 1;
  i64 loss = 0;
  for (u32 output = outputs; output-- > 0;) {
    take_all(order, output);
    loss += criterion.side_loss(order);
  }
  const double weight = order.side().weight;
  return {weight, static_cast<double>(loss) * order.step() / (weight * outputs), criterion.side_value(order)};
}

double value_in_order(const ScoreFunctions& criterion, const NodeView& view, u32 output) {
  OrderStatistics& order = *view.samples.order;
  // A node's outputs are asked for in turn.
  if (output == 0) order.rank(view.node);
  take_all(order, output);
  return criterion.side_value(order);
}

}  // namespace sapwood::detail
