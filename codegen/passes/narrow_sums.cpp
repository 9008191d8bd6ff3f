// Moves what all leaves have in common out of the sums: each tree's least score, and a common factor of the votes.
// Sums then only rise, which is what lets a predictor stop early.
#include <algorithm>
#include <numeric>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

std::int64_t signed_word(std::uint64_t word) { return static_cast<std::int32_t>(static_cast<std::uint32_t>(word)); }

/// The least of the runtime's sums that gives class 1, or an inlier.
std::int64_t runtime_limit(const Lowered& lowered) {
  if (lowered.header.link == Link::anomaly) return signed_word(lowered.start[0]) * lowered.header.n_trees;
  if (lowered.header.link == Link::share) return static_cast<std::int64_t>(lowered.pair_total / 2 + 1);
  return 0;
}

void shift_amounts(Lowered& lowered) {
  const std::int64_t limit = runtime_limit(lowered);
  std::vector<std::int64_t> least(lowered.n_sums());
  if (lowered.header.link != Link::anomaly) std::ranges::transform(lowered.start, least.begin(), signed_word);
  for (EditableTree& tree : lowered.trees) {
    std::int64_t floor = INT32_MAX;
    for_each_leaf(tree, [&](std::uint32_t leaf) { floor = std::min(floor, signed_word(leaf)); });
    for_each_leaf(tree, [&](std::uint32_t& leaf) { leaf = static_cast<std::uint32_t>(signed_word(leaf) - floor); });
    least[tree.output] += lowered.floors.emplace_back(floor);
  }
  lowered.bias = std::ranges::min(least);
  if (lowered.has_classes() && lowered.header.link != Link::softmax) {
    lowered.bias = std::min(lowered.bias, limit - 1);
    lowered.limit = static_cast<std::uint64_t>(limit - lowered.bias);
  }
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
}

}  // namespace sapwood::codegen
