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
  /// Rising, with missing_key first if it occurs.
  SumWord* keys;
  /// Room for a word for each of those, which count_rows() fills.
  SumWord* rows;
  /// By row: an index into the keys, or else, unless that is null, into `rank_of_slot`.
  SumWord* of_row;
  const SumWord* rank_of_slot = nullptr;
  /// Whether the rows were sorted, and so written in order.
  bool wrote_order = false;

  /// Calls `visit(row, index into the keys)` for each row.
  template <class Visit>
  void for_each_row(std::size_t n_rows, Visit visit) const {
    const SumWord* indices = of_row;
    if (const SumWord* ranks = rank_of_slot) {
      for (std::size_t row = 0; row < n_rows; ++row) visit(row, ranks[indices[row]]);
    } else {
      for (std::size_t row = 0; row < n_rows; ++row) visit(row, indices[row]);
    }
  }
  void count_rows(u32 n_rows) const;
};

/// `order` is null, or has room for the rows in order of their values.
DistinctValues find_distinct_values(const Matrix& features, u32 feature, const DistinctScratch& scratch, u32* order);

/// Groups consecutive values into at most `max_bins` bins of about equal numbers of rows. A value that alone fills a
/// bin gets its own. Writes each value's bin, and returns how many there are.
u32 group_into_bins(const SumWord* rows, u32 count, u32 max_bins, SumWord* bin_of_value);

}  // namespace sapwood::detail
