// Finds a column's distinct values, in order.
#pragma once

#include "criterion/sums.hpp"
#include "sapwood/data.hpp"

namespace sapwood::detail {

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

/// `scratch` holds RanksLayout::scratch_bytes. `order` is null, or has room for the rows in order of their values.
DistinctValues find_distinct_values(const Matrix& features, u32 feature, void* scratch, u32* order);

/// Groups consecutive values into at most `max_bins` bins of about equal numbers of rows. A value that alone fills a
/// bin gets its own. Writes each value's bin, and returns how many there are.
u32 group_into_bins(const SumWord* rows, u32 count, u32 max_bins, SumWord* bin_of_value);

}  // namespace sapwood::detail
