// Adds a node's rows to bins by rank, for several features in one pass.
#pragma once

#include "sapwood/train/search/ranked/node_rows.hpp"

namespace sapwood::detail {

/// Counting takes this many features at a time, with their bins this many blocks apart. That is no multiple of a
/// page, so that the features' bins do not compete for the same places in the cache.
inline constexpr u32 max_batch = 7;
inline constexpr u32 batch_spacing = 2048 + 64 + 4;

/// Features whose additions can overlap: neighbouring rows often fall in the same bin of one feature, and then each
/// addition waits for the last. Feature i's bins start at block i x batch_spacing, and its marks at that byte. A fixed
/// distance saves a register and an instruction for each feature. Only the last feature's bins may be longer.
struct CountBatch {
  u32 size = 0;
  u32 features[max_batch];
  /// For one output and no marks, a bin may hold 2^shift codes.
  u32 shift = 0;
};

/// With `marks`, also sets the byte of each bin that gains a row to 0xFF.
void count_rows(const NodeRows& rows, const NodeSums& sums, const CountBatch& batch, Block* bins, u8* marks);

}  // namespace sapwood::detail
