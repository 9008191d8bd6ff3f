// Counts unweighted rows into a histogram with one 64-bit addition for each feature, where that loses nothing.
#pragma once

#include "sapwood/train/search/ranked/count_rows.hpp"

namespace sapwood::detail {

/// A packed bin is its sum of weight x quantised target, above 16 bits of weight.
inline constexpr u32 packed_weight_bits = 16;
inline constexpr u32 max_packed_weight = (1U << packed_weight_bits) - 1;
inline constexpr u32 max_packed_batch = 12;

/// Adds `count` rows, from position `first`, to the bins of `size` consecutive features. Each feature's bins start
/// batch_spacing after the last one's.
void count_packed(const NodeRows& rows, const Samples& samples, u32 first, u32 count, u32 feature, u32 size,
                  SumWide* bins);

/// As a record. Its count of rows is right only if each was drawn once.
inline BlockLanes unpack(i64 bin) {
  const u64 weight = static_cast<u64>(bin) & max_packed_weight;
  return BlockLanes{static_cast<u64>(bin >> packed_weight_bits), weight << 32 | weight};
}

}  // namespace sapwood::detail
