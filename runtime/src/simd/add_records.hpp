// The criterion updates: adding up records of sums.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// Accumulates `Width` blocks of each record, in registers. A block is a whole record of up to four classes or of one
/// output, so the prefix sums of a scan take one addition a cut and no shuffles.
template <class Isa, u32 Width>
[[gnu::always_inline]] inline void accumulate_blocks(const Block* records, const u32* index, u32 count,
                                                     std::size_t blocks, Block* running) {
  BlockLanes sums[Width];
  for (u32 q = 0; q < Width; ++q) sums[q] = running[q].lanes;
#pragma GCC unroll 2
  for (u32 i = 0; i < count; ++i) {
    const Block* record = records + index[i] * blocks;
    running += blocks;
    for (u32 q = 0; q < Width; ++q) running[q].lanes = sums[q] += record[q].lanes;
  }
}

template <class Isa>
void accumulate(const Block* records, const u32* index, u32 count, u32 blocks, Block* running) {
  if (blocks == 1) return accumulate_blocks<Isa, 1>(records, index, count, 1, running);
  if (blocks == 2) return accumulate_blocks<Isa, 2>(records, index, count, 2, running);
  u32 q = 0;
  for (; blocks - q > 3; q += 4) accumulate_blocks<Isa, 4>(records + q, index, count, blocks, running + q);
  if (blocks - q == 3) accumulate_blocks<Isa, 3>(records + q, index, count, blocks, running + q);
  if (blocks - q == 2) accumulate_blocks<Isa, 2>(records + q, index, count, blocks, running + q);
  if (blocks - q == 1) accumulate_blocks<Isa, 1>(records + q, index, count, blocks, running + q);
}

template <class Isa>
void add_up(const Block* records, u32 count, Block* sum) {
  using Wide = xsimd::batch<u64, typename Isa::Arch>;
  constexpr u32 per_vector = lanes_of<Isa> / 4;
  Wide even(u64{0});
  Wide odd(u64{0});
  u32 i = 0;
  for (; count - i >= 2 * per_vector; i += 2 * per_vector) {
    even += Wide::load_unaligned(records[i].half);
    odd += Wide::load_unaligned(records[i + per_vector].half);
  }
  Block parts[per_vector];
  (even + odd).store_unaligned(parts[0].half);
  BlockLanes total = sum->lanes;
  for (const Block& part : parts) total += part.lanes;
  for (; i < count; ++i) total += records[i].lanes;
  sum->lanes = total;
}

}  // namespace sapwood::detail
