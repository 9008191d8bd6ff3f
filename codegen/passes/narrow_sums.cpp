// Moves what all leaves have in common out of the sums: each tree's least score, and a common factor of the votes.
// Sums then only rise, which is what lets a predictor stop early.
#include <algorithm>
#include <numeric>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

std::int64_t signed_word(std::uint64_t word) { return static_cast<std::int32_t>(static_cast<std::uint32_t>(word)); }

std::int64_t divide_upwards(std::int64_t value, std::int64_t divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

/// The least by which class 1 must lead class 0 to be the label.
std::int64_t least_lead(const Lowered& lowered) {
  if (!lowered.alarm) return lowered.header.link == Link::share ? 1 : 0;
  return lowered.alarm->normal == 0 ? lowered.alarm->threshold : 1 - lowered.alarm->threshold;
}

/// The least of the runtime's sums that gives class 1, or an inlier.
std::int64_t runtime_limit(const Lowered& lowered) {
  if (lowered.header.link == Link::anomaly) return signed_word(lowered.start[0]) * lowered.header.n_trees;
  if (lowered.header.link == Link::sigmoid) return least_lead(lowered);
  // With a sum of S, class 1 leads by 2 S less the total of the votes, if there are any.
  return divide_upwards(static_cast<std::int64_t>(lowered.pair_total) + least_lead(lowered), 2);
}

/// Where one sum, which is at least `least`, decides: sets the limit, and lowers the bias below it.
void set_limit(Lowered& lowered, std::int64_t least) {
  std::int64_t limit = runtime_limit(lowered);
  if (lowered.alarm) {
    std::int64_t beyond = least + 1;
    for (const EditableTree& tree : lowered.trees) beyond += static_cast<std::int64_t>(lowered.reach(tree));
    limit = std::clamp(limit, least, beyond);
  }
  lowered.bias = std::min(least, limit - 1);
  lowered.greatest_term = lowered.pair_total;
  if (lowered.header.kind == Kind::boost) {
    // Class 0 has the runtime's sum 0, which must not be negative here either.
    lowered.bias = std::min<std::int64_t>(lowered.bias, 0);
    lowered.greatest_term = static_cast<std::uint64_t>(-lowered.bias);
  }
  lowered.limit = static_cast<std::uint64_t>(limit - lowered.bias);
}

void narrow_threshold(Lowered& lowered, Alarm& alarm) {
  const auto greatest = static_cast<std::int64_t>(lowered.greatest_sum);
  alarm.threshold =
      std::clamp(divide_upwards(alarm.threshold, static_cast<std::int64_t>(lowered.unit)), -greatest, greatest + 1);
  lowered.greatest_term = lowered.greatest_sum + lowered.safe_lead();
}

void shift_amounts(Lowered& lowered) {
  std::vector<std::int64_t> least(lowered.n_sums());
  if (lowered.header.link != Link::anomaly) std::ranges::transform(lowered.start, least.begin(), signed_word);
  for (EditableTree& tree : lowered.trees) {
    std::int64_t floor = INT32_MAX;
    for_each_leaf(tree, [&](std::uint32_t leaf) { floor = std::min(floor, signed_word(leaf)); });
    for_each_leaf(tree, [&](std::uint32_t& leaf) { leaf = static_cast<std::uint32_t>(signed_word(leaf) - floor); });
    least[tree.output] += lowered.floors.emplace_back(floor);
  }
  lowered.bias = std::ranges::min(least);
  if (lowered.has_classes() && lowered.header.link != Link::softmax) set_limit(lowered, least[0]);
  for (std::size_t k = 0; k < least.size(); ++k) lowered.start[k] = static_cast<std::uint64_t>(least[k] - lowered.bias);
}

void divide_votes(Lowered& lowered) {
  std::uint32_t factor = 0;
  for (const Vote& vote : lowered.votes) factor = std::gcd(factor, vote.amount);
  if (lowered.form == LeafForm::label) {
    for (const EditableTree& tree : lowered.trees) factor = std::gcd(factor, tree.weight);
  }
  if (factor == 0) return;
  for (Vote& vote : lowered.votes) vote.amount /= factor;
  for (EditableTree& tree : lowered.trees) tree.weight /= factor;
  lowered.unit = factor;
}

}  // namespace

void narrow_sums(Lowered& lowered) {
  if (lowered.has_float_sums()) return;
  if (lowered.form == LeafForm::amount) shift_amounts(lowered);
  if (lowered.form == LeafForm::label || lowered.form == LeafForm::votes) divide_votes(lowered);
  std::vector<std::uint64_t> greatest = lowered.start;
  for (std::size_t t = 0; t < lowered.trees.size(); ++t) {
    greatest[lowered.form == LeafForm::pick ? t : lowered.trees[t].output] += lowered.reach(lowered.trees[t]);
  }
  lowered.greatest_sum = std::max(std::ranges::max(greatest), lowered.limit);
  if (lowered.alarm && lowered.limit == 0) narrow_threshold(lowered, *lowered.alarm);
}

}  // namespace sapwood::codegen
