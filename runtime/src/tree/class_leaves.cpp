// Nodes of a classification tree, and the votes of its leaves.
#include "tree/grower.hpp"

namespace sapwood::detail {
namespace {

u32 heaviest(const NodeSums& sums) {
  u32 best = 0;
  for (u32 k = 1; k < sums.values; ++k) best = words(sums.total)[k] > words(sums.total)[best] ? k : best;
  return best;
}

u32 label_of(const NodeSums& sums, u32 k) { return sums.labels != nullptr ? sums.labels[k] : k; }

bool open(Grower& grower, Node& node, bool may_split) {
  grower.splitter->load(node, may_split);
  const NodeSums& sums = grower.search.sums;
  u32 first = 0;
  while (words(sums.total)[first] == 0) ++first;
  return may_split && words(sums.total)[first] != sums.weight;
}

u32 vote(u32 label, u32 amount) { return label | amount << 16; }

/// The two amounts add up to a full vote, so that a predictor need keep only one sum. A tie goes to the first class.
u32 two_class_leaf(Grower& grower, const Node& node, u32 /*winner*/) {
  const NodeSums& sums = grower.search.sums;
  const u32 full = grower.leaf_format.full_vote;
  const u32 last = sums.values - 1;
  const double weight = label_of(sums, last) == 1 ? words(sums.total)[last] : 0;
  const double share = clamp(weight / sums.weight, node.least, node.greatest);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the amount is not negative
  auto first_amount = static_cast<u32>((1 - share) * full + 0.5);
  // Rounding must not make a tie.
  if (2 * first_amount == full && share != 0.5) first_amount = share > 0.5 ? first_amount - 1 : first_amount + 1;
  if (first_amount == 0 || first_amount == full) return first_amount == 0 ? 1 : 0;
  const u32 word = format::mixed_leaf | grower.writer.pool_size();
  grower.writer.add_to_pool(2);
  grower.writer.add_to_pool(vote(0, first_amount));
  grower.writer.add_to_pool(vote(1, full - first_amount));
  return word;
}

u32 mixed_leaf(Grower& grower, const Node& /*node*/, u32 winner) {
  const NodeSums& sums = grower.search.sums;
  const double full = grower.leaf_format.full_vote;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the amount is not negative
  const auto rounded = [&](u32 k) { return static_cast<u32>(words(sums.total)[k] * full / sums.weight + 0.5); };
  // Rounding must not let an earlier class draw level with the winner, or leave the winner with nothing.
  u32 winning = greater<u32>(rounded(winner), 1);
  u32 count = 1;
  for (u32 k = 0; k < sums.values; ++k) {
    const u32 amount = k == winner || words(sums.total)[k] == 0 ? 0 : rounded(k);
    count += amount != 0 ? 1 : 0;
    if (k < winner && amount == winning) ++winning;
  }
  if (count == 1) return label_of(sums, winner);
  const u32 word = format::mixed_leaf | grower.writer.pool_size();
  grower.writer.add_to_pool(count);
  for (u32 k = 0; k < sums.values; ++k) {
    const u32 amount = k == winner ? winning : words(sums.total)[k] == 0 ? 0 : rounded(k);
    if (amount != 0) grower.writer.add_to_pool(vote(label_of(sums, k), amount));
  }
  return word;
}

template <u32 (*SharedLeaf)(Grower&, const Node&, u32)>
u32 leaf(Grower& grower, const Node& node, double& weight, double& impurity) {
  const NodeSums& sums = grower.search.sums;
  const u32 winner = heaviest(sums);
  const bool pure = words(sums.total)[winner] == sums.weight;
  if (grower.writer.wants_statistics()) {
    weight = sums.weight;
    if (!pure) impurity = grower.search.formulas->impurity(sums, sums.total);
  }
  const bool constrained = grower.search.monotonic != nullptr;
  if (!constrained && (pure || grower.leaf_format.full_vote == 1)) return label_of(sums, winner);
  return SharedLeaf(grower, node, winner);
}

}  // namespace

const TargetPart two_label_part{open, leaf<two_class_leaf>};
const TargetPart label_part{open, leaf<mixed_leaf>};

}  // namespace sapwood::detail
