// The counting strategy, and the choice between it and sorting.
#include "ranked/searcher.hpp"

#include "math/float_order.hpp"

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

Searcher::Searcher(unsigned char* block, const SearcherLayout& at, u32 record_quads, const Search& search,
                   const NodeRows& rows, const Way* ways, const Kernels* vector, Strategy strategy)
    : scan(search, Scratch(block, at.scan, record_quads)),
      rows_(rows),
      ways_(ways),
      vector_(vector),
      marks_(block + at.marks),
      counting_(reinterpret_cast<u32*>(block + at.counting)),
      pairs_(reinterpret_cast<u64*>(block + at.pairs)),
      order_(reinterpret_cast<u32*>(block + at.order)),
      tiny_(block + at.tiny),
      strategy_(strategy) {
  static_assert(sizeof(Searcher) <= searcher_bytes);
  __builtin_memset(marks_, 0, at.counting - at.marks);
  for (u32 i = 0; i < scan.scratch.bin_quads; ++i) counting_[i] = i;
}

void Searcher::search(u32 feature, u32 order) {
  const u32 codes = ways_[feature].n_codes;
  const u32 rows = rows_.count;
  const u64 quads = u64{codes} * scan.search.sums.quads;
  if (codes == 1) return;
  const bool cheap = codes <= 16 || strategy_ == Strategy::count || (rows > 16 && codes / 64 < rows);
  if (!cheap || strategy_ == Strategy::sort || quads > max_counted_quads) return sort_and_scan(feature, order);

  orders_[batch_.size] = order;
  batch_.features[batch_.size++] = feature;
  marking_ = marking_ || is_sparse(feature);
  if (batch_.size == max_batch || quads + 64 > batch_spacing) finish();
}

void Searcher::finish() {
  if (batch_.size == 0) return;
  const NodeSums& sums = scan.search.sums;
  count_rows(rows_, sums, batch_, scan.scratch.bins, marking_ ? marks_ : nullptr);
  for (u32 i = 0; i < batch_.size; ++i) {
    const u32 feature = batch_.features[i];
    if (is_sparse(feature)) {
      scan_marked(feature, orders_[i], i * batch_spacing);
    } else {
      Quad* bins = scan.scratch.bins + std::size_t{i} * batch_spacing;
      scan_bins(feature, orders_[i], bins);
      clear_all(bins, std::size_t{ways_[feature].n_codes} * sums.quads);
      if (marking_) __builtin_memset(marks_ + std::size_t{i} * batch_spacing, 0, ways_[feature].n_codes);
    }
  }
  batch_.size = 0;
  marking_ = false;
}

void Searcher::scan_bins(u32 feature, u32 order, const Quad* bins) {
  const Way& way = ways_[feature];
  const u32 quads = scan.search.sums.quads;
  const u32 first = 1 - way.key_of_first;
  const bool has_missing = first != 0 && !is_empty(bins, quads);
  if (has_missing) copy(scan.scratch.missing, bins, quads);
  // Only missing values can be on the right of a cut after the last bin.
  const u32 count = way.n_codes - first - (has_missing ? 0 : 1);
  const BinKeys keys{bins, counting_ + first, quads, way.key_of_first};
  scan.passes(feature, order, has_missing, [&] { scan.feed(bins, keys.index, count, keys); });
  if (!scan.best_is_of(feature)) return;
  for (u32 i = scan.best_group + 1; i < way.n_codes - first && scan.best.next_key == no_cut; ++i) {
    scan.best.next_key = keys.after(i);
  }
}

void Searcher::scan_marked(u32 feature, u32 order, u32 start) {
  const Way& way = ways_[feature];
  const u32 quads = scan.search.sums.quads;
  Quad* bins = scan.scratch.bins + start;
  const u32 listed =
      (vector_ != nullptr ? vector_->list_marked : list_marked_plainly)(marks_ + start, way.n_codes, order_);
  if (listed > 1) {
    const bool has_missing = order_[0] + way.key_of_first == missing_key;
    if (has_missing) copy(scan.scratch.missing, bins, quads);
    const BinKeys keys{bins, order_ + (has_missing ? 1 : 0), quads, way.key_of_first};
    scan.passes(feature, order, has_missing, [&] { scan.feed(bins, keys.index, listed - 1, keys); });
    const u32* next = keys.index + scan.best_group + 1;
    if (scan.best_is_of(feature) && next < order_ + listed) scan.best.next_key = *next + way.key_of_first;
  }
  const u32* index = order_;
  for (u32 q = 0; q < quads; ++q) {
    for (u32 i = 0; i < listed; ++i) bins[std::size_t{index[i]} * quads + q].lanes = QuadLanes{};
  }
}

}  // namespace sapwood::detail
