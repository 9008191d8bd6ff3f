// A run of votes is the general leaf of a forest, and the dearest. Two common cases need no table of runs.
#include <algorithm>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

struct RunSummary {
  std::uint64_t total = 0;
  std::uint32_t second_class = 0;
};

RunSummary summary_of(const Lowered& lowered, std::size_t at) {
  for (RunSummary summary;; ++at) {
    const Vote& vote = lowered.votes[at];
    summary.total += vote.amount;
    if (vote.label == 1) summary.second_class = vote.amount;
    if (vote.last) return summary;
  }
}

/// Whether all the leaves of each tree cast the same number of votes.
bool has_even_leaves(const Lowered& lowered) {
  bool even = true;
  for (const EditableTree& tree : lowered.trees) {
    const std::uint64_t reach = lowered.reach(tree);
    for_each_leaf(tree, [&](std::uint32_t leaf) { even = even && summary_of(lowered, leaf).total == reach; });
    even = even && reach <= INT32_MAX;
  }
  return even;
}

}  // namespace

void simplify_votes(Lowered& lowered) {
  if (lowered.form != LeafForm::votes || !has_even_leaves(lowered)) return;
  const bool pure = std::ranges::all_of(lowered.votes, &Vote::last);
  if (!pure && lowered.n_sums() != 2) return;
  for (EditableTree& tree : lowered.trees) {
    tree.weight = static_cast<std::uint32_t>(lowered.reach(tree));
    if (!pure) lowered.pair_total += tree.weight;
    for_each_leaf(tree, [&](std::uint32_t& leaf) {
      leaf = pure ? lowered.votes[leaf].label : summary_of(lowered, leaf).second_class;
    });
  }
  lowered.form = pure ? LeafForm::label : LeafForm::amount;
  lowered.votes.clear();
  if (!pure) lowered.start = {0};
}

}  // namespace sapwood::codegen
