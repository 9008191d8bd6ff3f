// The coarse search's second half: the cuts inside the bins that may hold a better one than the best so far.
#include "base/float_order.hpp"
#include "sapwood/train/search/coarse/coarse_search.hpp"

namespace sapwood::detail {
namespace {

/// Rows with equal keys form a group. The last group of a chunk may go on in the next, and then has no cut.
struct GroupKeys {
  const u32* keys;

  [[nodiscard]] u32 after(u32 i) const { return keys[i] == keys[i + 1] ? no_cut : keys[i]; }
  [[nodiscard]] static bool all_tied(u32 /*first*/, u32 /*last*/) { return false; }
};

void insertion_sort(Pair* pairs, u32 count) {
  for (u32 i = 1; i < count; ++i) {
    const u64 pair = pairs[i];
    u32 place = i;
    for (; place > 0 && key_in(pairs[place - 1]) > key_in(pair); --place) pairs[place] = pairs[place - 1];
    pairs[place] = pair;
  }
}

}  // namespace

// The bins that wait do not overlap, and each has more rows than a window, which limits their number.
void CoarseSearch::refine(Feature& feature) {
  const u32 inner = feature.map.inner;
  search_open_bins(feature);
  while (n_waiting_ > 0) {
    const Span span = arrays_.waiting[--n_waiting_];
    feature.map = map_range(span.least, span.greatest, inner);
    clear_all(feature.bins, std::size_t{feature.map.bins()} * bin_blocks_);
    count(&feature, 1);
    scan_edges(feature);
    if (open_bins(feature)) search_open_bins(feature);
  }
}

TargetSpread CoarseSearch::spread() const {
  return has_sides_ ? TargetSpread::of(sums_, rows_.pivot(), rows_.least(), rows_.greatest()) : TargetSpread();
}

/// Returns whether any is open. Only inner bins can be: the others hold one key, or keys that are searched elsewhere.
bool CoarseSearch::open_bins(const Feature& feature) {
  const u32 blocks = sums_.blocks;
  const u32 last = feature.map.bins() - 1;
  const TargetSpread targets = spread();
  const double least_bound = scan_.least_bound();
  __builtin_memset(arrays_.is_open, 0, last + 1);
  bool any = false;
  for (u32 pass = 0, passes = has_missing(feature) ? 2 : 1; pass < passes; ++pass) {
    Block* left = arrays_.left;
    copy(left, bin(feature, 1), blocks);
    if (pass == 1) add(left, feature.bins, blocks);
    for (u32 number = BinMap::first_inner; number < last; ++number) {
      const Block* sums = bin(feature, number);
      const bool has_inside = sums_.rows_word != 0 ? words(sums)[sums_.rows_word] > 1 : !is_empty(sums, blocks);
      const bool has_one_key = feature.map.is_fine && number != BinMap::first_inner && number != last - 1;
      if (has_inside && !has_one_key && may_reach_(sums_, targets, left, sums, least_bound)) {
        arrays_.is_open[number] = 1;
        any = true;
      }
      add(left, sums, blocks);
    }
  }
  return any;
}

/// Writes the pairs of the open bins from `first_bin` up to `end_bin`, if a window holds them, and each such bin's
/// span in any case. Returns how many rows they have.
u32 CoarseSearch::gather(const Feature& feature, u32 first_bin, u32 end_bin) {
  for (u32 number = first_bin; number < end_bin; ++number) arrays_.spans[number] = {0, UINT32_MAX, 0};
  u32 total = 0;
  for_each_chunk([&, arrays = arrays_](const u32* entries, u32 count) {
    load_keys(feature.column.alone, entries, count);
    bins_of(kernels_, feature.map, arrays.keys, count, arrays.bin_of);
    u32* positions = arrays.entries;
    std::size_t found = 0;
#pragma GCC unroll 4
    for (u32 i = 0; i < count; ++i) {
      positions[found] = i;
      found += arrays.is_open[arrays.bin_of[i]];
    }
    for (const u32* at = positions; at != positions + found; ++at) {
      const u32 number = arrays.bin_of[*at];
      if (number < first_bin || number >= end_bin) continue;
      const u32 key = arrays.keys[*at];
      Span& span = arrays.spans[number];
      span = {span.rows + 1, minimum(span.least, key), maximum(span.greatest, key)};
      if (total < arrays.window) arrays.pairs[total] = make_pair(key, entries[*at]);
      ++total;
    }
  });
  return total;
}

void CoarseSearch::search_open_bins(const Feature& feature) {
  const u32 bins = feature.map.bins();
  const u32 total = gather(feature, 0, bins);
  if (total <= arrays_.window) return scan_window(feature, 0, bins, total);

  for (u32 number = 0; number < bins; ++number) {
    Span& span = arrays_.spans[number];
    const bool has_one_key = span.least >= span.greatest;
    if (!has_one_key && span.rows <= arrays_.window) continue;
    if (!has_one_key) arrays_.waiting[n_waiting_++] = span;
    arrays_.is_open[number] = 0;
    span.rows = 0;
  }
  for (u32 first = 0, end = 0; first < bins; first = end) {
    u32 rows = 0;
    while (end < bins && rows + arrays_.spans[end].rows <= arrays_.window) rows += arrays_.spans[end++].rows;
    if (rows != 0) scan_window(feature, first, end, gather(feature, first, end));
  }
}

/// Goes through the bins in order. A closed one joins the left side whole, and a run of open ones row by row.
void CoarseSearch::scan_window(const Feature& feature, u32 first_bin, u32 end_bin, u32 count) {
  const Pair* sorted = sort(count);
  copy(scan_.scratch.missing, feature.bins, sums_.blocks);
  scan_.passes(feature.number, feature.order, has_missing(feature), [&] {
    for (u32 number = 1, done = 0; done < count;) {
      u32 rows = 0;
      while (number >= first_bin && number < end_bin && arrays_.is_open[number] != 0) {
        rows += arrays_.spans[number++].rows;
      }
      if (rows != 0) feed(sorted + done, rows);
      if (rows == 0) add(scan_.scratch.running, bin(feature, number++), sums_.blocks);
      done += rows;
    }
  });
}

/// For a node that a window holds.
void CoarseSearch::search_by_sorting(const Feature& feature) {
  const u32 count = sums_.rows;
  const u32* entries = samples_.entries + scan_.search.node->begin;
  load_keys(feature.column.with_others, entries, count);
  u32 present = 0;
  u32 missing = 0;
  for (u32 i = 0; i < count; ++i) {
    const bool is_missing = arrays_.keys[i] == missing_key;
    arrays_.pairs[present] = make_pair(arrays_.keys[i], entries[i]);
    arrays_.entries[missing] = entries[i];
    present += is_missing ? 0 : 1;
    missing += is_missing ? 1 : 0;
  }
  if (present == 0) return;
  if (missing != 0) {
    __builtin_memset(arrays_.bin_of, 0, std::size_t{missing} * 4);
    clear(scan_.scratch.missing, sums_.blocks);
    rows_.load(arrays_.entries, missing);
    rows_.add_to(arrays_.bin_of, scan_.scratch.missing);
  }
  const Pair* sorted = sort(present);
  if (missing == 0 && key_in(sorted[0]) == key_in(sorted[present - 1])) return;
  scan_.passes(feature.number, feature.order, missing != 0, [&] { feed(sorted, present); });
}

const Pair* CoarseSearch::sort(u32 count) const {
  Pair* pairs = arrays_.pairs;
  if (count <= most_inserted) {
    insertion_sort(pairs, count);
    return pairs;
  }
  u32 differing = 0;
  for (u32 i = 0; i < count; ++i) differing |= key_in(pairs[i] ^ pairs[0]);
  return radix_sort(pairs, pairs + count, count, bit_width(differing), arrays_.counters, digit_bits(arrays_.window));
}

/// Continues the scan's pass with some rows, which have all of the node's rows of their keys.
void CoarseSearch::feed(const Pair* sorted, u32 count) {
  u32* keys = arrays_.keys;
  u32* index = scan_.scratch.index;
  for (u32 first = 0; first < count; first += sorted_chunk) {
    const u32 size = minimum(sorted_chunk, count - first);
    u32 last = 0;
    for (u32 i = 0, before = key_in(sorted[first]); i < size; ++i) {
      const u32 key = key_in(sorted[first + i]);
      last += key != before ? 1 : 0;
      keys[last] = before = key;
      arrays_.bin_of[i] = last;
      arrays_.entries[i] = position_in(sorted[first + i]);
      index[i] = i;
    }
    keys[last + 1] = first + size < count ? key_in(sorted[first + size]) : missing_key;
    rows_.load(arrays_.entries, size);
    rows_.add_to(arrays_.bin_of, arrays_.groups);
    scan_.best_group = UINT32_MAX;
    scan_.feed(arrays_.groups, index, last + 1, GroupKeys{keys});
    if (scan_.best_group != UINT32_MAX) scan_.best.next_key = keys[scan_.best_group + 1];
    clear_all(arrays_.groups, std::size_t{last + 1} * sums_.blocks);
  }
}

}  // namespace sapwood::detail
