// Squared error. With sums S and weights w, a cut scores (S_left w_right - S_right w_left)^2 / (w_left w_right):
// the node's weight times its gain, in a form from which the targets' centre cancels.
#include "criterion/formulas.hpp"
#include "math/elementary.hpp"
#include "sapwood/detail/parts.hpp"

namespace sapwood::detail {
namespace {

double score(const NodeSums& node, const Quad* left, u32 left_weight) {
  const double wl = left_weight;
  const double wr = node.weight - left_weight;
  double squares = 0;
  for (u32 output = 0; output < node.values; ++output) {
    const auto l = static_cast<double>(output_sum(left, output));
    const auto r = static_cast<double>(output_sum(node.total, output) - output_sum(left, output));
    // Regularised trees have one output, and levels that count from 0.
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
float bar(const NodeSums& node, double cut_score) {
  const double weight = node.weight;
  const double plain = node.l2 > 0 ? (cut_score * (1 - 0x1p-48) * weight - total_squared(node)) : cut_score;
  return static_cast<float>(greater(plain, 0.0) * (1 - 0x1p-18) / (weight * weight));
}

// d = S_left - mean w_left is off by at most 2^-24 (6 |d| + 8 |mean| w_left). The bound adds twice the second
// part to |d|, and the bar allows for the first.
float bound(const NodeSums& node, const Quad* left, u32 count, float* bounds) {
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
    highest = greater(highest, bounds[i]);
  }
  return highest;
}

}  // namespace

float bound_nothing(const NodeSums& /*node*/, const Quad* /*left*/, u32 count, float* bounds) {
  for (u32 i = 0; i < count; ++i) bounds[i] = __FLT_MAX__;
  return __FLT_MAX__;
}

const Formulas squared_error_formulas{Impurity::squared_error, score, gain, bar, bound, nullptr};

}  // namespace sapwood::detail
