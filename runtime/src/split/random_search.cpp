// The random splitter's cut of a numeric feature: one threshold, drawn between the node's least and greatest values.
#include "sapwood/detail/parts.hpp"
#include "split/node_splitter.hpp"

namespace sapwood::detail {
namespace {

enum Bin : u32 { below, above, absent, bin_kinds };

/// The greatest key, short of the range's last, whose value is at most `threshold`.
u32 key_at_most(const KeyedSplitter& rows, u32 feature, KeyRange range, float threshold) {
  u32 low = range.least;
  for (u32 high = range.greatest; high - low > 1;) {
    const u32 middle = low + (high - low) / 2;
    (rows.value_of(feature, middle) <= threshold ? low : high) = middle;
  }
  return low;
}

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
  Random random(derive(derive(scan.search.node->path, Use::thresholds), feature));
  const float least = rows.value_of(feature, range.least);
  const float greatest = rows.value_of(feature, range.greatest);
  float threshold = round_down(least + (static_cast<double>(greatest) - least) * random.unit());
  if (threshold >= greatest) threshold = least;
  const u32 key = key_at_most(rows, feature, range, threshold);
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
