// The counting strategy, and the choice between it and sorting.
#include "ranked/searcher.hpp"

#include "math/float_order.hpp"

namespace sapwood::detail {
namespace {

/// Marks are listed 64 at a time.
constexpr u32 round_up_marks(u32 bins) { return (bins + 63) & ~63U; }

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

// Dense counting scans every bin; sparse counting marks the bins that it uses, and scans the marks instead.
void Searcher::search(u32 feature, u32 order) {
  const u32 codes = ways_[feature].n_codes;
  const u32 rows = rows_.count;
  const u32 quads = scan.search.sums.quads;
  if (codes == 1) return;
  const bool dense = codes <= greater<u32>(rows, 16);
  const u32 bins = dense ? codes : round_up_marks(codes);
  const bool cheap = dense || strategy_ == Strategy::count || (rows > 16 && codes / 64 < rows);
  if (cheap && strategy_ != Strategy::sort && u64{bins} * quads <= scan.scratch.bin_quads) {
    enqueue(dense ? dense_ : sparse_, feature, order, bins, !dense);
  } else {
    sort_and_scan(feature, order);
  }
}

void Searcher::enqueue(Pending& pending, u32 feature, u32 order, u32 bins, bool sparse) {
  if ((pending.bins + bins) * scan.search.sums.quads > scan.scratch.bin_quads) flush(pending, sparse);
  pending.orders[pending.batch.size] = order;
  pending.batch.features[pending.batch.size] = feature;
  pending.batch.starts[pending.batch.size++] = pending.bins;
  pending.bins += bins;
  if (pending.batch.size == CountBatch::capacity) flush(pending, sparse);
}

void Searcher::finish() {
  if (dense_.batch.size != 0) flush(dense_, false);
  if (sparse_.batch.size != 0) flush(sparse_, true);
}

void Searcher::flush(Pending& pending, bool sparse) {
  const NodeSums& sums = scan.search.sums;
  CountBatch& batch = pending.batch;
  Quad* bins = scan.scratch.bins;
  count_rows(rows_, sums, batch, bins, sparse ? marks_ : nullptr);
  for (u32 i = 0; i < batch.size; ++i) {
    if (sparse) {
      scan_marked(batch.features[i], pending.orders[i], batch.starts[i]);
    } else {
      scan_bins(batch.features[i], pending.orders[i], bins + std::size_t{batch.starts[i]} * sums.quads);
    }
  }
  if (!sparse) clear_all(bins, std::size_t{pending.bins} * sums.quads);
  batch.size = pending.bins = 0;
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
}

void Searcher::scan_marked(u32 feature, u32 order, u32 start) {
  const Way& way = ways_[feature];
  const u32 quads = scan.search.sums.quads;
  Quad* bins = scan.scratch.bins + std::size_t{start} * quads;
  const u32 listed =
      (vector_ != nullptr ? vector_->list_marked : list_marked_plainly)(marks_ + start, way.n_codes, order_);
  if (listed > 1) {
    const bool has_missing = order_[0] + way.key_of_first == missing_key;
    if (has_missing) copy(scan.scratch.missing, bins, quads);
    const BinKeys keys{bins, order_ + (has_missing ? 1 : 0), quads, way.key_of_first};
    scan.passes(feature, order, has_missing, [&] { scan.feed(bins, keys.index, listed - 1, keys); });
  }
  const u32* index = order_;
  for (u32 q = 0; q < quads; ++q) {
    for (u32 i = 0; i < listed; ++i) lanes(bins[std::size_t{index[i]} * quads + q]) = QuadLanes{};
  }
}

}  // namespace sapwood::detail
