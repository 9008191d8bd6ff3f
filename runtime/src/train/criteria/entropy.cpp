// Entropy, in bits. A cut scores minus the weight x entropy of its sides, added up in fixed point.
#include "base/math.hpp"
#include "base/rough_log.hpp"
#include "sapwood/train/criteria/criteria.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

constexpr double unit = 1.0 / (i64{1} << x_log_x_bits);

/// Weight x entropy.
double information(const NodeSums& node) {
  i64 sum = x_log_x(node.weight);
  for (u32 k = 0; k < node.values; ++k) sum -= x_log_x(words(node.total)[k]);
  return static_cast<double>(sum) * unit;
}

double score(const NodeSums& node, const Block* left, u32 left_weight) {
  i64 sum = -x_log_x(left_weight) - x_log_x(node.weight - left_weight);
  for (u32 k = 0; k < node.values; ++k) sum += x_log_x(words(left)[k]) + x_log_x(words(node.total)[k] - words(left)[k]);
  return static_cast<double>(sum) * unit;
}

double gain(const NodeSums& node, double cut_score) { return maximum(cut_score + information(node), 0.0); }

// A bound's terms have weights that add up to twice the node's, and logarithms that are off by 4e-6 and a few
// roundings. Its partial sums are at most weight x log2 weight, and are rounded twice for each class.
float least_bound(const NodeSums& node, double cut_score) {
  const double roundings = (2.0 * node.values + 16) * bit_width(node.weight) * 0x1p-24;
  return static_cast<float>(cut_score - node.weight * (1e-5 + roundings));
}

float rough_x_log_x(u32 count) {
  const auto x = static_cast<float>(static_cast<i32>(count));
  const auto bits = bit_cast<i32>(x);
  const float fraction = bit_cast<float>((bits & 0x7FFFFF) | 0x3F800000) - 1;
  return x * (static_cast<float>((bits >> 23) - 127) + rough_log2_of_one_plus(fraction));
}

float bound(const NodeSums& node, const Block* left, u32 count, float* bounds) {
  float highest = no_bound;
  for (u32 i = 0; i < count; ++i, left += node.blocks) {
    u32 weight = 0;
    float sum = 0;
    for (u32 k = 0; k < node.values; ++k) {
      weight += words(left)[k];
      if (words(node.total)[k] == 0) continue;
      sum += rough_x_log_x(words(left)[k]) + rough_x_log_x(words(node.total)[k] - words(left)[k]);
    }
    const bool one_sided = weight == 0 || weight == node.weight;
    bounds[i] = one_sided ? no_bound : sum - rough_x_log_x(weight) - rough_x_log_x(node.weight - weight);
    highest = maximum(highest, bounds[i]);
  }
  return highest;
}

NodeSummary summarise(const NodeView& view, bool /*with_impurity*/) {
  const double weight = view.sums.weight;
  return {weight, maximum(information(view.sums), 0.0) / weight};
}

}  // namespace

const ScoreFunctions entropy_scores{score, bound, &Kernels::bound_entropy, least_bound, false};
const ImpurityFunctions entropy_impurity{gain, summarise, share_of_class, 0};

}  // namespace sapwood::detail
