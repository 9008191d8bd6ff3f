// Squared error. With sums S and weights w, a cut scores (S_left w_right - S_right w_left)^2 / (w_left w_right):
// the node's weight times its gain, in a form from which the targets' centre cancels.
#include "sapwood/train/criteria/criteria.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

double score(const NodeSums& node, const Block* left, u32 left_weight) {
  const double wl = left_weight;
  const double wr = node.weight - left_weight;
  double squares = 0;
  for (u32 output = 0; output < node.values; ++output) {
    const auto l = static_cast<double>(output_sum(left, output));
    const auto r = static_cast<double>(output_sum(node.total, output) - output_sum(left, output));
    // Regularised trees have one output, and targets that count from 0.
    if (node.l2 > 0) return l * l / (wl + node.l2) + r * r / (wr + node.l2);
    const double difference = l * wr - r * wl;
    squares += difference * difference;
  }
  return squares / (wl * wr);
}

double total_squared(const NodeSums& node) {
  const auto total = static_cast<double>(output_sum(node.total, 0));
  return total * total;
}

double gain(const NodeSums& node, double cut_score) {
  if (node.l2 > 0) return cut_score - total_squared(node) / (node.weight + node.l2);
  return cut_score / (static_cast<double>(node.weight) * node.values);
}

// A bound is of the unregularised gain / weight. Regularisation only lowers a score, so it serves for that too.
float least_bound(const NodeSums& node, double cut_score) {
  const double weight = node.weight;
  const double plain = node.l2 > 0 ? (cut_score * (1 - 0x1p-48) * weight - total_squared(node)) : cut_score;
  return static_cast<float>(maximum(plain, 0.0) * (1 - 0x1p-18) / (weight * weight));
}

// d = S_left - mean w_left is off by at most 2^-24 (6 |d| + 8 |mean| w_left). The bound adds twice the second
// part to |d|, and least_bound() allows for the first.
float bound(const NodeSums& node, const Block* left, u32 count, float* bounds) {
  if (node.values > 1) return bound_nothing(node, left, count, bounds);
  const auto mean = static_cast<float>(static_cast<double>(output_sum(node.total, 0)) / node.weight);
  const float slack = __builtin_fabsf(mean) * 0x1p-20F;
  float highest = no_bound;
  for (u32 i = 0; i < count; ++i) {
    const u32 weight = words(left + i)[weight_word];
    const auto wl = static_cast<float>(static_cast<i32>(weight));
    const auto wr = static_cast<float>(static_cast<i32>(node.weight - weight));
    const float d = __builtin_fabsf(static_cast<float>(output_sum(left + i, 0)) - mean * wl) + slack * wl;
    bounds[i] = weight == 0 || weight == node.weight ? no_bound : d * d / (wl * wr);
    highest = maximum(highest, bounds[i]);
  }
  return highest;
}

NodeSummary summarise(const NodeView& view, bool with_impurity) {
  const Moments first = moments_of(view.samples, view.node, 0);
  const u32 outputs = view.samples.targets.columns;
  if (!with_impurity || outputs == 1) return {first.weight, first.variance, first.mean};
  double variance = first.variance;
  for (u32 output = 1; output < outputs; ++output) variance += moments_of(view.samples, view.node, output).variance;
  return {first.weight, variance / outputs, first.mean};
}

}  // namespace

const ScoreFunctions squared_error_scores{score,
                                          bound,
                                          &Kernels::bound_squared_error,
                                          least_bound,
                                          true,
                                          &Kernels::scan_squared_error,
                                          &Kernels::screen_list};
const ImpurityFunctions squared_error_impurity{gain, summarise, mean_of_output, 2};

}  // namespace sapwood::detail
