// The two strategies that go through a node's rows in order: presorted lists, and sorting the node's keys.
#include "base/float_order.hpp"
#include "sapwood/base/radix_sort.hpp"
#include "sapwood/train/search/ranked/searcher.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

/// A key that is compared with all others ends in its position, which makes them distinct.
constexpr u32 position_bits = 7;

}  // namespace

/// A class's row has no record of its own, so a chunk of them is spelt out in the bins.
template <class Keys>
void Searcher::feed_classes(const u32* positions, u32 count, const Keys& keys) {
  const NodeSums sums = scan.search.sums;
  const NodeRows rows = rows_;
  Block* bins = scan.scratch.bins;
  for (u32 start = 0; start < count; start += scan.scratch.chunk) {
    const u32 length = minimum(scan.scratch.chunk, count - start);
    for (u32 i = 0; i < length; ++i) rows.add_to(bins + std::size_t{i} * sums.blocks, positions[start + i], sums);
    scan.feed(bins, arrays_.counting, length, keys, start);
    clear_all(bins, std::size_t{length} * sums.blocks);
  }
}

void Searcher::scan_sorted(u32 feature, u32 order, const u32* positions) {
  const NodeSums& sums = scan.search.sums;
  const u32 key_of_first = features_[feature].key_of_first;
  u32 missing = 0;
  if (key_of_first == missing_key) {
    clear(scan.scratch.missing, sums.blocks);
    while (missing < rows_.count && rows_.code(positions[missing], feature) == 0) {
      rows_.add_to(scan.scratch.missing, positions[missing++], sums);
    }
  }
  positions += missing;
  const u32 count = rows_.count - missing;
  const RowKeys keys{[=](u32 i) { return rows_.code(positions[i], feature) + key_of_first; }, count,
                     features_[feature].n_codes < rows_.all_rows - rows_.all_rows / 8};
  // Only missing values can be on the right of a cut after the last row.
  const u32 cuts = missing != 0 ? count : count - 1;
  scan.passes(feature, order, missing != 0, [&] {
    if (sums.of_classes) return feed_classes(positions, cuts, keys);
    scan.feed(rows_.records, positions, cuts, keys);
  });
  if (scan.best_is_of(feature) && scan.best_group + 1 < count) scan.best.next_key = keys.key(scan.best_group + 1);
}

void Searcher::sort_and_scan(u32 feature, u32 order) {
  const u32 count = rows_.count;
  const u32 bits = bit_width(features_[feature].n_codes - 1);
  if (kernels_.count_smaller != nullptr && count <= most_compared && bits + position_bits < 32) {
    i32* keys = arrays_.compared;
    u32* smaller = arrays_.counters;
    rows_.visit([&](const auto& row) {
      for (u32 i = 0; i < count; ++i) keys[i] = static_cast<i32>(u32{row(i)[feature]} << position_bits | i);
    });
    kernels_.count_smaller(keys, count, smaller);
    for (u32 i = 0; i < count; ++i) arrays_.order[smaller[i]] = i;
  } else {
    Pair* pairs = arrays_.pairs;
    rows_.visit([&](const auto& row) {
      for (u32 i = 0; i < count; ++i) pairs[i] = make_pair(row(i)[feature], i);
    });
    const Pair* sorted = radix_sort(pairs, pairs + count, count, bits, arrays_.counters);
    for (u32 i = 0; i < count; ++i) arrays_.order[i] = position_in(sorted[i]);
  }
  scan_sorted(feature, order, arrays_.order);
}

}  // namespace sapwood::detail
