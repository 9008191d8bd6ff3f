// The random splitter's cut of a numeric feature: one threshold, drawn between the node's least and greatest values.
#include "sapwood/train/search/node_splitter.hpp"
#include "train/search/random_threshold.hpp"

namespace sapwood::detail {
namespace {

enum Bin : u32 { below, above, absent, bin_kinds };

/// Leaves the sums of the rows up to `key`, of those above it and of the missing ones in the first three bins.
void add_up_sides(const KeyedSplitter& rows, const CutScan& scan, u32 feature, u32 key) {
  // Consecutive rows go to different sets of bins, so that an addition need not wait for the one before it.
  const u32 sets = scan.search.sums.rows >= 64 ? 4 : 1;
  rows.fill_bins(scan, feature, [=](u32 row_key, u32 i) {
    return (i & (sets - 1)) * bin_kinds + (row_key == missing_key ? absent : row_key > key ? above : below);
  });
  const u32 set_blocks = bin_kinds * scan.search.sums.blocks;
  Block* bins = scan.scratch.bins;
  for (u32 set = 1; set < sets; ++set) add(bins, bins + std::size_t{set} * set_blocks, set_blocks);
  clear(bins + set_blocks, (sets - 1) * set_blocks);
}

}  // namespace

void search_at_random(const KeyedSplitter& rows, CutScan& scan, u32 feature, u32 order) {
  const KeyRange range = rows.key_range(scan, feature);
  if (range.is_constant()) return;
  Random random = draws_for(*scan.search.node, feature);
  const auto value_of = [&](u32 key) { return rows.value_of(feature, key); };
  const float threshold = draw_threshold(random, value_of(range.least), value_of(range.greatest));
  const u32 key = key_at_most(range.least, range.greatest, threshold, value_of);
  add_up_sides(rows, scan, feature, key);

  const u32 blocks = scan.search.sums.blocks;
  Block* bins = scan.scratch.bins;
  Block* left = scan.scratch.running;
  copy(scan.scratch.missing, bins + std::size_t{absent} * blocks, blocks);
  if (range.least < range.greatest) {
    const Missing side = !range.has_missing ? Missing::none : random.below(2) == 0 ? Missing::right : Missing::left;
    scan.start_pass(feature, order, side);
    add(left, bins, blocks);
    if (scan.consider(left, key)) {
      scan.best.threshold = threshold;
      scan.best.has_threshold = true;
    }
  }
  if (range.has_missing) {
    scan.start_pass(feature, order, Missing::right);
    add(left, bins, blocks);
    add(left, bins + std::size_t{above} * blocks, blocks);
    scan.consider(left, range.greatest);
  }
  clear(bins, bin_kinds * blocks);
}

}  // namespace sapwood::detail
