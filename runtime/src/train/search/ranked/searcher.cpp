// The counting strategy, and the choice between it and sorting.
#include "sapwood/train/search/ranked/searcher.hpp"

#include "base/float_order.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

u32 list_marked_plainly(u8* marks, u32 count, u32* positions) {
  u32 listed = 0;
  for (u32 i = 0; i < count; ++i) {
    positions[listed] = i;
    listed += marks[i] & 1U;
    marks[i] = 0;
  }
  return listed;
}

}  // namespace

Searcher::Searcher(const Arrays& arrays, const NodeSearch& search, const NodeRows& rows, const Samples& samples,
                   const FeaturePlan* features, const Kernels& kernels, Strategy strategy)
    : scan(search, arrays.scratch),
      coarse(arrays.coarse, scan, samples, kernels),
      rows_(rows),
      features_(features),
      kernels_(kernels),
      arrays_(arrays),
      strategy_(strategy) {
  __builtin_memset(arrays.marks, 0, scan.scratch.bin_blocks + cache_line);
  for (u32 i = 0; i <= arrays.n_counting; ++i) arrays.counting[i] = i;
}

void Searcher::search(u32 feature, u32 order) {
  const u32 codes = features_[feature].n_codes;
  const u32 rows = rows_.count;
  const u64 blocks = u64{codes} * scan.search.sums.blocks;
  if (codes == 1) return;
  const bool cheap = codes <= always_counted_codes || strategy_ == Strategy::count ||
                     (rows > always_sorted_rows && codes / most_codes_a_row < rows);
  if (!cheap || strategy_ == Strategy::sort || blocks > max_counted_blocks) return sort_and_scan(feature, order);

  orders_[batch_.size] = order;
  batch_.features[batch_.size++] = feature;
  marking_ = marking_ || is_sparse(feature);
  if (batch_.size == max_batch || blocks + 64 > batch_spacing) finish();
}

void Searcher::finish() {
  if (batch_.size == 0) return;
  const NodeSums& sums = scan.search.sums;
  count_rows(rows_, sums, batch_, scan.scratch.bins, marking_ ? arrays_.marks : nullptr);
  for (u32 i = 0; i < batch_.size; ++i) {
    const u32 feature = batch_.features[i];
    if (is_sparse(feature)) {
      scan_marked(feature, orders_[i], i * batch_spacing);
    } else {
      Block* bins = scan.scratch.bins + std::size_t{i} * batch_spacing;
      scan_bins(feature, orders_[i], bins);
      clear_all(bins, std::size_t{features_[feature].n_codes} * sums.blocks);
      if (marking_) __builtin_memset(arrays_.marks + std::size_t{i} * batch_spacing, 0, features_[feature].n_codes);
    }
  }
  batch_.size = 0;
  marking_ = false;
}

void Searcher::scan_bins(u32 feature, u32 order, const Block* bins) {
  const FeaturePlan& feature_plan = features_[feature];
  const u32 blocks = scan.search.sums.blocks;
  const u32 first = 1 - feature_plan.key_of_first;
  const bool has_missing = first != 0 && !is_empty(bins, blocks);
  if (has_missing) copy(scan.scratch.missing, bins, blocks);
  // Only missing values can be on the right of a cut after the last bin.
  const u32 count = feature_plan.n_codes - first - (has_missing ? 0 : 1);
  const BinKeys keys{bins, arrays_.counting + first, blocks, feature_plan.key_of_first};
  scan.passes(feature, order, has_missing, [&] { scan.feed(bins, keys.index, count, keys); });
  if (!scan.best_is_of(feature)) return;
  for (u32 i = scan.best_group + 1; i < feature_plan.n_codes - first && scan.best.next_key == no_cut; ++i) {
    scan.best.next_key = keys.after(i);
  }
}

void Searcher::scan_marked(u32 feature, u32 order, u32 start) {
  const FeaturePlan& feature_plan = features_[feature];
  const u32 blocks = scan.search.sums.blocks;
  Block* bins = scan.scratch.bins + start;
  const u32 listed =
      or_scalar(kernels_.list_marked, list_marked_plainly)(arrays_.marks + start, feature_plan.n_codes, arrays_.order);
  if (listed > 1) {
    const bool has_missing = arrays_.order[0] + feature_plan.key_of_first == missing_key;
    if (has_missing) copy(scan.scratch.missing, bins, blocks);
    const BinKeys keys{bins, arrays_.order + (has_missing ? 1 : 0), blocks, feature_plan.key_of_first};
    scan.passes(feature, order, has_missing, [&] { scan.feed(bins, keys.index, listed - 1, keys); });
    const u32* next = keys.index + scan.best_group + 1;
    if (scan.best_is_of(feature) && next < arrays_.order + listed)
      scan.best.next_key = *next + feature_plan.key_of_first;
  }
  const u32* index = arrays_.order;
  for (u32 q = 0; q < blocks; ++q) {
    for (u32 i = 0; i < listed; ++i) bins[std::size_t{index[i]} * blocks + q].lanes = BlockLanes{};
  }
}

}  // namespace sapwood::detail
