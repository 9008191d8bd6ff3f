// The memory of the fast path: the features' ranks, which threads can share, and each ranked splitter's own arrays.
#pragma once

#include "sapwood/detail/layout.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood::detail {

inline constexpr std::uint64_t cache_line = 64;
/// Nodes of up to this many rows can be searched across features, without sorting or counting.
inline constexpr std::uint32_t max_tiny_rows = 24;
/// Ranking looks a column's values up in a table of this many slots, and sorts them if they fill a quarter of it.
inline constexpr std::uint32_t rank_table_slots = 1U << 13;
inline constexpr std::uint32_t radix_bits = 11;
/// Counting takes this many features at a time, with their bins this many quads apart. That is no multiple of a
/// page, so that the features' bins do not compete for the same places in the cache.
inline constexpr std::uint32_t max_batch = 7;
inline constexpr std::uint32_t batch_spacing = 2048 + 64 + 4;
/// A feature whose bins would be longer than this is not counted: they would not stay in the cache.
inline constexpr std::uint32_t max_counted_quads = 1U << 15;

struct RanksLayout {
  /// The most codes that a column can have, and the bytes that such a code takes.
  std::uint32_t max_codes = 0;
  std::uint32_t width = 0;
  bool has_orders = false;
  std::size_t columns = 0, values = 0, by_column = 0, by_row = 0, orders = 0;
  std::uint64_t end = 0;
  /// What a thread needs while it ranks a column.
  std::uint64_t scratch_bytes = 0;
};

constexpr std::uint32_t width_of(std::uint32_t codes) { return codes <= 1U << 8 ? 1 : codes <= 1U << 16 ? 2 : 4; }

constexpr RanksLayout lay_out_ranks(const Shape& shape, const Parameters& p, bool presorts) {
  RanksLayout at;
  at.max_codes = (p.max_bins != 0 ? lesser(p.max_bins, shape.rows) : shape.rows) + 1;
  if (shape.categorical) at.max_codes = greater(at.max_codes, byte_bins);
  at.width = width_of(at.max_codes);
  at.has_orders = presorts;
  const std::uint64_t cells = std::uint64_t{shape.rows} * shape.features;
  Bump bump(0, cache_line);
  at.columns = bump.take(shape.features, column_bytes);
  at.values = bump.take(std::uint64_t{shape.features} * at.max_codes, p.max_bins != 0 ? 8 : 4);
  at.by_column = bump.take(cells + cache_line * shape.features, at.width);
  at.by_row = bump.take(cells + cache_line, at.width);
  at.orders = bump.take(presorts ? cells : 0, 4);
  bump.take(cache_line);  // since the offsets count from the first cache line of the memory
  at.end = bump.end();
  at.scratch_bytes = std::uint64_t{shape.rows} * 16 + std::uint64_t{rank_table_slots} * 16;
  return at;
}

/// One thread's scratch for searching, from the start of its block.
struct SearcherLayout {
  ScanLayout scan;
  std::size_t marks = 0, counting = 0, pairs = 0, order = 0, tiny = 0;
  std::uint64_t end = 0;
};

constexpr SearcherLayout lay_out_searcher(const Shape& shape, const Extent& e, std::uint32_t max_codes) {
  constexpr std::uint32_t chunk = 256;
  const std::uint64_t quads = std::uint64_t{lesser(e.features_drawn, max_batch) - 1} * batch_spacing +
                              lesser<std::uint64_t>(std::uint64_t{max_codes} * e.record_quads, max_counted_quads);
  SearcherLayout at;
  at.scan = lay_out_scan(Bump(searcher_bytes, cache_line), e, chunk,
                         greater(byte_bins, static_cast<std::uint32_t>(quads / e.record_quads + 1)), max_lanes);
  Bump bump(at.scan.end, cache_line);
  const std::uint64_t most_bins = std::uint64_t{at.scan.bin_count} * e.record_quads;
  at.marks = bump.take(most_bins + cache_line);
  at.counting = bump.take(most_bins + max_lanes, 4);
  at.pairs = bump.take(std::uint64_t{2} * shape.rows + 4 * max_lanes + (3U << radix_bits) / 2, 8);
  at.order = bump.take(greater<std::uint64_t>(shape.rows, most_bins) + max_lanes, 4);
  at.tiny = bump.take(std::uint64_t{2} * max_tiny_rows + 2, std::uint64_t{8} * (e.features_drawn + max_lanes));
  at.end = bump.end();
  return at;
}

struct RankedLayout {
  RanksLayout ranks;
  SearcherLayout searcher;
  std::uint32_t threads = 0;
  /// The room for histograms that outlive a node, so that a larger child's come by subtraction.
  std::uint64_t histogram_bytes = 0;
  std::size_t own_ranks = 0, splitter = 0, ways = 0, labels = 0, by_class = 0, slot_labels = 0, records = 0;
  std::size_t spill = 0, moves = 0, presorted = 0, histograms = 0, searchers = 0;
  std::uint64_t end = 0;
};

inline constexpr std::uint32_t max_histograms = 64;
/// Subtraction keeps histograms only of columns with no more codes than this.
inline constexpr std::uint32_t max_histogram_codes = 1U << 14;

/// With `extras`, there is room to keep columns presorted and histograms for subtraction, where they can pay.
constexpr RankedLayout lay_out_ranked(const Layout& common, const Shape& shape, const Parameters& p, const Extent& e,
                                      Strategy strategy, std::uint32_t threads, bool shared_ranks, bool extras) {
  const bool exhaustive = extras && p.splitter == Splitter::best;
  const bool most_features = std::uint64_t{4} * e.features_drawn >= shape.features && p.max_bins == 0;
  const bool presorts =
      exhaustive && (strategy == Strategy::automatic ? most_features : strategy == Strategy::presorted);
  const bool classes = counts_classes(p);

  RankedLayout at;
  at.ranks = lay_out_ranks(shape, p, presorts);
  at.searcher = lay_out_searcher(shape, e, at.ranks.max_codes);
  at.threads = threads;
  if (exhaustive && !classes && e.values == 1 && e.features_drawn == shape.features) {
    const std::uint64_t one =
        std::uint64_t{shape.features} * lesser<std::uint32_t>(at.ranks.max_codes, max_histogram_codes);
    const std::uint64_t count = lesser(is_recorded(p) ? e.leaves : lesser(e.depth, bit_width(e.rows)), max_histograms);
    at.histogram_bytes = lesser<std::uint64_t>(one * quad_bytes * (count + 1), std::uint64_t{1} << 26);
  }

  Bump bump(common.end, cache_line);
  at.own_ranks = bump.take(shared_ranks ? 0 : at.ranks.end);
  // Ranking comes first, and borrows all from here on as its scratch.
  at.splitter = bump.take(ranked_splitter_bytes);
  at.ways = bump.take(shape.features, 16);
  at.labels = bump.take(classes ? shape.rows : 0, 2);
  at.by_class = bump.take(classes ? shape.rows : 0, 4);
  at.slot_labels = bump.take(classes ? e.values + 1 : 0, 4);
  at.records = bump.take(shape.rows, classes ? 8 : std::uint64_t{e.record_quads} * quad_bytes);
  at.spill = bump.take(std::uint64_t{shape.rows} + max_lanes, 4);
  at.moves = bump.take(presorts ? shape.rows : 0, 4);
  at.presorted = bump.take(presorts ? std::uint64_t{shape.rows + max_lanes} * shape.features : 0, 4);
  at.histograms = bump.take(at.histogram_bytes);
  at.searchers = bump.take(threads, at.searcher.end);
  // The offsets count from the first cache line of the workspace.
  at.end = greater(bump.end(),
                   Bump(common.end, cache_line).end() + (shared_ranks ? 0 : at.ranks.end) + at.ranks.scratch_bytes) +
           cache_line;
  return at;
}

}  // namespace sapwood::detail
