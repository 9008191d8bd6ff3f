// The random splitter's cut of a numeric feature: one threshold, drawn between the node's least and greatest values.
#include "sapwood/detail/parts.hpp"
#include "split/node_splitter.hpp"
#include "split/random_threshold.hpp"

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
  const u32 set_quads = bin_kinds * scan.search.sums.quads;
  Quad* bins = scan.scratch.bins;
  for (u32 set = 1; set < sets; ++set) add(bins, bins + std::size_t{set} * set_quads, set_quads);
  clear(bins + set_quads, (sets - 1) * set_quads);
}

void search(const KeyedSplitter& rows, const Samples& /*samples*/, CutScan& scan, u32 feature, u32 order) {
  const KeyRange range = rows.key_range(scan, feature);
  if (range.is_constant()) return;
  Random random = draws_for(*scan.search.node, feature);
  const auto value_of = [&](u32 key) { return rows.value_of(feature, key); };
  const float threshold = draw_threshold(random, value_of(range.least), value_of(range.greatest));
  const u32 key = key_at_most(range.least, range.greatest, threshold, value_of);
  add_up_sides(rows, scan, feature, key);

  const u32 quads = scan.search.sums.quads;
  Quad* bins = scan.scratch.bins;
  Quad* left = scan.scratch.running;
  copy(scan.scratch.missing, bins + std::size_t{absent} * quads, quads);
  if (range.least < range.greatest) {
    const Missing side = !range.has_missing ? Missing::none : random.below(2) == 0 ? Missing::right : Missing::left;
    scan.start_pass(feature, order, side);
    add(left, bins, quads);
    if (scan.consider(left, key)) {
      scan.best.threshold = threshold;
      scan.best.has_threshold = true;
    }
  }
  if (range.has_missing) {
    scan.start_pass(feature, order, Missing::right);
    add(left, bins, quads);
    add(left, bins + std::size_t{above} * quads, quads);
    scan.consider(left, range.greatest);
  }
  clear(bins, bin_kinds * quads);
}

}  // namespace

const SearchPart random_search_part{search};

}  // namespace sapwood::detail
