// Every score is a convex function of the left side's sums. ScoreFunctions::least_bound leaves room for the rounding of
// float32, which is far more than the doubles here need.
#include "sapwood/train/criteria/inside_bin.hpp"

#include "base/math.hpp"
#include "base/rough_log.hpp"

namespace sapwood::detail {
namespace {

// For classes, a score is F(left) + F(right). By convexity, a row of class k that joins a side raises its F by no more
// than a row does on average if the bin's whole weight joins that side as class k. So each class of the bin is given
// to the side where that slope is the steeper.

bool gini_may_reach(const NodeSums& node, const TargetSpread& /*spread*/, const Block* left, const Block* bin,
                    double least_bound) {
  const auto on_right = [&](u32 k) { return words(node.total)[k] - words(left)[k] - words(bin)[k]; };
  u32 left_weight = 0;
  u32 bin_weight = 0;
  i64 left_squares = 0;
  i64 right_squares = 0;
  for (u32 k = 0; k < node.values; ++k) {
    left_weight += words(left)[k];
    bin_weight += words(bin)[k];
    left_squares += i64{words(left)[k]} * words(left)[k];
    right_squares += i64{on_right(k)} * on_right(k);
  }
  const u32 right_weight = node.weight - left_weight - bin_weight;
  const double of_left = static_cast<double>(left_squares) / maximum<u32>(left_weight, 1);
  const double of_right = static_cast<double>(right_squares) / maximum<u32>(right_weight, 1);
  double bound = of_left + of_right;
  // No slope is above 1.
  if (bound + bin_weight < least_bound) return false;
  const double per_left = 1.0 / (left_weight + bin_weight);
  const double per_right = 1.0 / (right_weight + bin_weight);
  for (u32 k = 0; k < node.values; ++k) {
    bound += words(bin)[k] * maximum((2.0 * words(left)[k] + bin_weight - of_left) * per_left,
                                     (2.0 * on_right(k) + bin_weight - of_right) * per_right);
  }
  return bound >= least_bound;
}

/// Off by at most 4e-6 x.
double rough_x_log_x(u32 count) {
  const double x = count;
  const double fraction = bit_cast<double>((bit_cast<u64>(x) & ~u64{0} >> 12) | u64{1023} << 52) - 1;
  return x * (exponent_of(x) + rough_log2_of_one_plus(fraction));
}

bool entropy_may_reach(const NodeSums& node, const TargetSpread& /*spread*/, const Block* left, const Block* bin,
                       double least_bound) {
  const auto on_right = [&](u32 k) { return words(node.total)[k] - words(left)[k] - words(bin)[k]; };
  const u32 left_weight = weight_of(node, left);
  const u32 bin_weight = weight_of(node, bin);
  const u32 right_weight = node.weight - left_weight - bin_weight;
  // The logarithms below are multiplied by no more than six times the node's weight in all.
  double bound = 3e-5 * node.weight - rough_x_log_x(left_weight) - rough_x_log_x(right_weight);
  for (u32 k = 0; k < node.values; ++k) bound += rough_x_log_x(words(left)[k]) + rough_x_log_x(on_right(k));
  // No slope is above 0.
  if (bound < least_bound) return false;
  const auto rise = [=](u32 weight) { return rough_x_log_x(weight + bin_weight) - rough_x_log_x(weight); };
  const double left_rise = rise(left_weight);
  const double right_rise = rise(right_weight);
  for (u32 k = 0; k < node.values; ++k) {
    if (words(bin)[k] == 0) continue;
    bound += maximum(rise(words(left)[k]) - left_rise, rise(on_right(k)) - right_rise) * words(bin)[k] / bin_weight;
  }
  return bound >= least_bound;
}

/// For one output, a cut is a point: its left weight, and its excess, which is the left sum less the mean times that.
/// Across a bin the excess can rise no faster than the greatest target allows, and by no more than the bin's targets
/// above the mean add up to; and likewise fall. That keeps the cuts in a hexagon, and the best score is at a corner.
///
/// `reaches(left weight, right weight, excess)` is asked about each corner that has weight on both sides, unless
/// `is_hopeless(size of the excess, product of the weights)` rules them all out.
template <class Hopeless, class Reaches>
bool any_corner(const NodeSums& node, const TargetSpread& spread, const Block* left, const Block* bin,
                Hopeless is_hopeless, Reaches reaches) {
  const auto weight_in = [](const Block* record) { return static_cast<double>(words(record)[weight_word]); };
  const auto excess_of = [&](const Block* record) {
    const i64 above_pivot = output_sum(record, 0) - i64{spread.pivot} * words(record)[weight_word];
    return static_cast<double>(above_pivot) - spread.fraction * weight_in(record);
  };
  const double before = weight_in(left);
  const double width = weight_in(bin);
  const double after = node.weight - before - width;
  const double start = excess_of(left);
  const double rise = maximum(excess_of(bin + 1), 0.0);
  const double fall = maximum(rise - excess_of(bin), 0.0);
  const auto corner = [&](double taken, double rest, double excess) {
    return before + taken > 0 && after + rest > 0 && reaches(before + taken, after + rest, excess);
  };
  // Most bins fail at once: as if the greatest excess of all came with the least even of their cuts.
  const double most = maximum(absolute(start + rise), absolute(start - fall));
  if (is_hopeless(most, minimum(before * (after + width), (before + width) * after))) return false;
  const double rising = minimum(rise / spread.above, width);
  const double falling = minimum(fall / spread.below, width);
  return corner(rising, width - rising, start + rise) || corner(width - falling, falling, start + rise) ||
         corner(falling, width - falling, start - fall) || corner(width - rising, rising, start - fall) ||
         corner(0, width, start) || corner(width, 0, start + rise - fall);
}

bool squared_error_may_reach(const NodeSums& node, const TargetSpread& spread, const Block* left, const Block* bin,
                             double least_bound) {
  // The exact score is itself rounded, by an amount that grows with the mean.
  const double slack = (absolute(spread.pivot) + 1) * node.weight * 0x1p-48;
  const auto is_hopeless = [=](double size, double product) {
    return (size + slack) * (size + slack) < least_bound * product;
  };
  return any_corner(node, spread, left, bin, is_hopeless, [=](double left_weight, double right_weight, double excess) {
    return !is_hopeless(absolute(excess), left_weight * right_weight);
  });
}

bool poisson_may_reach(const NodeSums& node, const TargetSpread& spread, const Block* left, const Block* bin,
                       double least_bound) {
  const double mean = spread.pivot + spread.fraction;
  const double least = least_bound - mean * node.weight * 0x1p-44;
  // Pearson's chi-square is at least the gain, and needs no logarithm.
  const auto is_hopeless = [&](double size, double product) {
    return size * size * node.weight < least * mean * product;
  };
  return any_corner(node, spread, left, bin, is_hopeless, [=](double left_weight, double right_weight, double excess) {
    const double on_left = mean * left_weight;
    const double on_right = mean * right_weight;
    // The spread is rounded up, so a corner may call for a negative sum.
    if (excess < -on_left || excess > on_right) return true;
    const auto term = [](double sum, double expected) { return sum > 0x1p-100 ? sum * log(sum / expected) : 0; };
    return term(on_left + excess, on_left) + term(on_right - excess, on_right) >= least;
  });
}

bool always_may_reach(const NodeSums& /*node*/, const TargetSpread& /*spread*/, const Block* /*left*/,
                      const Block* /*bin*/, double /*least_bound*/) {
  return true;
}

}  // namespace

TargetSpread TargetSpread::of(const NodeSums& node, i32 pivot, i32 least, i32 greatest) {
  const double fraction = static_cast<double>(output_sum(node.total, 0) - i64{pivot} * node.weight) / node.weight;
  const double lowest = pivot - static_cast<double>(least);
  const double highest = greatest - static_cast<double>(pivot);
  return {pivot, fraction, highest + 1, lowest + 1, (highest + 1) / (highest + lowest + 2) * (1 + 0x1p-40)};
}

MayReach may_reach_for(const ScoreFunctions& criterion, const NodeSums& node) {
  if (&criterion == &gini_scores) return gini_may_reach;
  if (&criterion == &entropy_scores) return entropy_may_reach;
  if (&criterion == &squared_error_scores && node.values == 1) return squared_error_may_reach;
  if (&criterion == &poisson_scores && node.values == 1) return poisson_may_reach;
  return always_may_reach;
}

}  // namespace sapwood::detail
