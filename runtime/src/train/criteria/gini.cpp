// Gini impurity. A cut scores sum(left^2) / left weight + sum(right^2) / right weight, over the classes' weights.
#include "sapwood/train/criteria/criteria.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

double squares(const NodeSums& node) {
  u64 sum = 0;
  for (u32 k = 0; k < node.values; ++k) sum += u64{words(node.total)[k]} * words(node.total)[k];
  return static_cast<double>(static_cast<i64>(sum));
}

// One division, of terms that are exact up to a weight of 300,000: cuts that tie in fact also tie here.
double score(const NodeSums& node, const Block* left, u32 left_weight) {
  i64 left_squares = 0;
  i64 right_squares = 0;
  for (u32 k = 0; k < node.values; ++k) {
    const auto l = static_cast<i32>(words(left)[k]);
    const auto r = static_cast<i32>(words(node.total)[k]) - l;
    left_squares += i64{l} * l;
    right_squares += i64{r} * r;
  }
  const double wl = left_weight;
  const double wr = node.weight - left_weight;
  return (static_cast<double>(left_squares) * wr + static_cast<double>(right_squares) * wl) / (wl * wr);
}

double gain(const NodeSums& node, double cut_score) {
  const double difference = cut_score - squares(node) / node.weight;
  return difference > 0 ? difference : 0;
}

/// A score, which lies from 1 to 2^31, with its last 29 bits cut off. A conversion would link a library routine.
float truncated(double score) {
  constexpr u64 bias_difference = u64{1023 - 127} << 52;
  return bit_cast<float>(static_cast<u32>((bit_cast<u64>(score) - bias_difference) >> 29));
}

// A bound adds up positive terms, so each class and each of a dozen other steps costs it at most one rounding.
float least_bound(const NodeSums& node, double cut_score) {
  return truncated(cut_score) * (1 - static_cast<float>(node.values + 17) * 0x1p-23F);
}

/// In two halves, since a 32-bit CPU has no instruction for the whole.
[[gnu::always_inline]] inline float to_float(u64 x) {
  const auto low = static_cast<float>(static_cast<u32>(x));
  return x >> 32 == 0 ? low : static_cast<float>(static_cast<u32>(x >> 32)) * 0x1p32F + low;
}

// The squares are added up as integers, which is quicker on a Cortex-M, with an FPU or without.
float bound(const NodeSums& node, const Block* left, u32 count, float* bounds) {
  float highest = no_bound;
  for (u32 i = 0; i < count; ++i, left += node.blocks) {
    u32 weight = 0;
    u64 left_squares = 0;
    u64 right_squares = 0;
    const SumWord* part = words(left);
    const SumWord* total = words(node.total);
    const SumWord* end = total + node.values;
    do {
      const u32 l = *part++;
      const u32 r = *total++ - l;
      weight += l;
      left_squares += u64{l} * l;
      right_squares += u64{r} * r;
    } while (total != end);
    const auto wl = static_cast<float>(static_cast<i32>(weight));
    const auto wr = static_cast<float>(static_cast<i32>(node.weight - weight));
    const bool one_sided = weight == 0 || weight == node.weight;
    bounds[i] = one_sided ? no_bound : (to_float(left_squares) * wr + to_float(right_squares) * wl) / (wl * wr);
    highest = bounds[i] > highest ? bounds[i] : highest;
  }
  return highest;
}

NodeSummary summarise(const NodeView& view, bool /*with_impurity*/) {
  const double weight = view.sums.weight;
  return {weight, (weight * weight - squares(view.sums)) / (weight * weight)};
}

}  // namespace

const ScoreFunctions gini_scores{score, bound, &Kernels::bound_gini, least_bound, true};
const ImpurityFunctions gini_impurity{gain, summarise, share_of_class, 0};

}  // namespace sapwood::detail
