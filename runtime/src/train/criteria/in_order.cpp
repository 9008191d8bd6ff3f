// What the criteria of order statistics share: they measure a side as rows join it one by one.
#include "sapwood/train/criteria/criteria.hpp"

namespace sapwood::detail {
namespace {

void take_all(OrderStatistics& order, u32 output) {
  order.start_side(output);
  for (u32 position = 0; position < order.rows(); ++position) order.add(position);
}

}  // namespace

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
  for (u32 cut = 0; cut < cuts; ++cut) gains[cut] = 0;
  i64 whole = 0;
  for (u32 output = 0; output < order.outputs(); ++output) {
    order.start_side(output);
    for (u32 cut = 0; cut < cuts; ++cut) {
      order.add(position_in(pairs[cut]));
      measure(cut, 0);
    }
    order.add(position_in(pairs[cuts]));
    whole += criterion.side_loss(order);
    order.start_side(output);
    for (u32 cut = cuts; cut-- > 0;) {
      order.add(position_in(pairs[cut + 1]));
      measure(cut, 1);
    }
  }
  for (u32 cut = 0; cut < cuts; ++cut) gains[cut] += whole;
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
