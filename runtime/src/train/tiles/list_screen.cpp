// Searches a large node for squared error: a kernel bounds every cut in float32, and only those that may win are
// scored.
#include "base/math.hpp"
#include "sapwood/train/tiles/list_search.hpp"

namespace sapwood::detail {

float screen_list_plainly(const ListScreen& node, const u32* entries, u32 count, u64 before, float* bounds) {
  const ListScreen screen = node;
  float highest = no_bound;
  for (u32 i = 0; i < count; ++i) {
    before += *at_entry(screen.words, entries[i]);
    const auto left = static_cast<i32>(before);
    const float d =
        __builtin_fabsf(static_cast<float>(static_cast<i32>(before >> 32)) - screen.mean * static_cast<float>(left)) +
        screen.slack;
    const float bound = d * d / (static_cast<float>(left) * static_cast<float>(static_cast<i32>(screen.weight) - left));
    // A table, and not a branch: ties come at random.
    const float choices[] = {bound, no_bound};
    bounds[i] = choices[key_of_entry(entries[i] ^ entries[i + 1]) == 0 ? 1 : 0];
    highest = maximum(highest, bounds[i]);
  }
  return highest;
}

/// The high halves' sizes add up to 2^30, so no sum of them overflows.
void ListSearch::make_words(ListedNode& node) const {
  const u32* order = rows_.arrays.order;
  const u32* weights = rows_.arrays.weights;
  const i32* quantised = rows_.arrays.quantised;
  const i64 centre = node.sum / node.weight;
  i64 spread = 1;
  for (u32 i = node.begin; i < node.end; ++i) {
    const i64 apart = quantised[order[i]] - centre;
    spread += weights[order[i]] * (apart < 0 ? -apart : apart);
  }
  const double scale = 0x1p30 / static_cast<double>(spread);
  u64* by_row = arrays_.words;
  for (u32 i = node.begin, end = node.end; i < end; ++i) {
    const u32 row = order[i];
    const i32 rough = nearest_int(static_cast<double>(weights[row] * (quantised[row] - centre)) * scale);
    by_row[row] = u64{static_cast<u32>(rough)} << 32 | weights[row];
  }
  node.worded_rows = node.rows();
  node.centre = centre;
  node.scale = scale;
}

/// Bounds start at the first cut that leaves enough rows on the left.
float ListSearch::bound_pass(const ListScreen& screen, u32 pass, float* bounds) const {
  const u32* list = arrays_.passes.entries[pass];
  const u32 skipped = scan_.min_leaf_rows - 1;
  const u32 count = count_bounded(pass);
  u64 before = 0;
  for (u32 i = 0; count != 0 && i < skipped; ++i) before += *at_entry(screen.words, list[i]);
  return screen_list_(screen, list + skipped, count, before, bounds);
}

u32 ListSearch::count_bounded(u32 pass) const {
  const u32 most_taken = scan_.rows - maximum(static_cast<u32>(arrays_.passes.skipped[pass]) + 1, scan_.min_leaf_rows);
  return most_taken - minimum(most_taken, scan_.min_leaf_rows - 1);
}

/// Scores the cuts whose bounds reach `least`, which rises as it goes. The highest mostly rules out the others.
void ListSearch::settle_pass(u32 pass, float* bounds, float highest, double to_bound, float& least) const {
  const Passes& passes = arrays_.passes;
  const u32* list = passes.entries[pass];
  const Block* records = scan_.records;
  const u32 count = count_bounded(pass);
  Block left{};
  u32 added = 0;
  u32 from = 0;
  for (u32 i = find_reaching_(bounds, 0, count, highest); i < count;
       i = from = find_reaching_(bounds, from, count, least)) {
    bounds[i] = no_bound;
    const u32 taken = i + scan_.min_leaf_rows;
    for (; added < taken; ++added) left.lanes += at_entry(records, list[added])->lanes;
    for (; added > taken; --added) left.lanes -= at_entry(records, list[added - 1])->lanes;
    const Block with_rows{{left.half[0], left.half[1] + (u64{taken} << 32)}};
    const double score = score_of(with_rows);
    if (score == -infinity || score < passes.scores[pass] ||
        (score == passes.scores[pass] && taken > passes.taken[pass]))
      continue;
    passes.scores[pass] = score;
    passes.taken[pass] = taken;
    least = maximum(least, static_cast<float>(score * to_bound));
  }
}

// With d = left sum - mean x left weight, a cut scores (d x weight)^2 / (left weight x right weight). In the words'
// units, rounding them moves d by at most half the rows, and float32 by at most 6 x 2^30 x 2^-24. The slack covers
// that, and the factor in `to_bound` the relative errors of the bound and of the score. The exact score's sums are not
// centred, so its rounding also moves d by up to 2^-53 of the node's sum, which counts where weights are very uneven.
void ListSearch::screen(ListedNode& node) const {
  if (node.worded_rows == 0 || node.rows() <= node.worded_rows / 8) make_words(node);
  const double weight = node.weight;
  const double mean = static_cast<double>(node.sum - node.centre * node.weight) * node.scale / weight;
  const double slack = node.rows() * 0.5 + 512 + absolute(static_cast<double>(node.sum)) * node.scale * 0x1p-52;
  const ListScreen screen{arrays_.words, node.weight, static_cast<float>(mean), static_cast<float>(slack)};
  const double to_bound = node.scale * node.scale / (weight * weight) * (1 - 0x1p-18);

  // The bounds of the pass with the highest are kept.
  float* kept = arrays_.bounds[0];
  float* spare = arrays_.bounds[1];
  float* highest = arrays_.highest;
  u32 top = 0;
  for (u32 pass = 0; pass < scan_.passes.count; ++pass) {
    arrays_.passes.scores[pass] = -infinity;
    highest[pass] = bound_pass(screen, pass, spare);
    if (pass != 0 && highest[pass] <= highest[top]) continue;
    top = pass;
    exchange(kept, spare);
  }
  float least = 0;
  if (scan_.passes.count == 0 || highest[top] < least) return;
  settle_pass(top, kept, highest[top], to_bound, least);
  for (u32 pass = 0; pass < scan_.passes.count; ++pass) {
    if (pass != top && highest[pass] >= least)
      settle_pass(pass, spare, bound_pass(screen, pass, spare), to_bound, least);
  }
}

}  // namespace sapwood::detail
