// Adds a node's rows to bins by rank, for several features in one pass.
#pragma once

#include "ranked/node_rows.hpp"

namespace sapwood::detail {

/// Features whose additions can overlap: neighbouring rows often fall in the same bin of one feature, and then each
/// addition waits for the last.
struct CountBatch {
  static constexpr u32 capacity = 4;

  u32 size = 0;
  u32 features[capacity];
  /// Each feature's first bin.
  u32 starts[capacity];
};

/// With `marks`, also sets the byte of each bin that gains a row to 0xFF.
void count_rows(const NodeRows& rows, const NodeSums& sums, const CountBatch& batch, Quad* bins, u8* marks);

}  // namespace sapwood::detail
