// Finds a column's distinct values, in order.
#pragma once

#include "sapwood/base/radix_sort.hpp"
#include "sapwood/simd/sums.hpp"
#include "sapwood/train/data/setup.hpp"

namespace sapwood::detail {

struct DistinctScratch {
  /// Values are looked up in a hash table of this many slots, and sorted if they fill a quarter of it.
  static constexpr u32 table_slots = 1U << 13;
  static constexpr u32 table_capacity = table_slots / 4;

  /// Two for each row. The results, which are four words a row, take their place.
  Pair* pairs;
  u32* table;
  /// Of a key and its slot, and as many again to sort them.
  Pair* found;
  u32* counters;

  static constexpr DistinctScratch lay_out(Arena& arena, const Setup& setup) {
    return {arena.take<Pair>(u64{2} * setup.shape.rows), arena.take<u32>(table_slots),
            arena.take<Pair>(u64{2} * table_capacity), arena.take<u32>(radix_counters)};
  }
};

/// All lie in the scratch memory.
struct DistinctValues {
  u32 count;
  /// Rising, with missing_key first if it occurs; and how many rows have each.
  SumWord* keys;
  SumWord* rows;
  /// By row, an index into those.
  SumWord* rank_of_row;
  /// Whether the rows were sorted, and so written in order.
  bool wrote_order = false;
};

/// `order` is null, or has room for the rows in order of their values.
DistinctValues find_distinct_values(const Matrix& features, u32 feature, const DistinctScratch& scratch, u32* order);

/// Groups consecutive values into at most `max_bins` bins of about equal numbers of rows. A value that alone fills a
/// bin gets its own. Writes each value's bin, and returns how many there are.
u32 group_into_bins(const SumWord* rows, u32 count, u32 max_bins, SumWord* bin_of_value);

}  // namespace sapwood::detail
