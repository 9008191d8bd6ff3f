// Ranks codes through a set of bits. It has no vectors, but gains much from an instruction that counts bits.
#pragma once

#include "sapwood/simd/class_loops.hpp"

namespace sapwood::detail {

/// `Isa` only gives each instruction set a copy of its own.
template <class Isa>
u32 rank_many(const u16* codes, u32 count, u32 n_codes, CodeSet set, u16* ranks) {
  const std::size_t size = (n_codes + 63) / 64;
  __builtin_memset(set.bits, 0, size * sizeof(u64));
  for (u32 i = 0; i < count; ++i) set.bits[codes[i] / 64] |= u64{1} << codes[i] % 64;
  u32 distinct = 0;
#pragma GCC unroll 4
  for (std::size_t word = 0; word < size; ++word) {
    set.before[word] = distinct;
    distinct += static_cast<u32>(__builtin_popcountll(set.bits[word]));
  }
  for (u32 i = 0; i < count; ++i) {
    const u32 code = codes[i];
    const u64 smaller = set.bits[code / 64] & ((u64{1} << code % 64) - 1);
    ranks[i] = static_cast<u16>(set.before[code / 64] + static_cast<u32>(__builtin_popcountll(smaller)));
  }
  return distinct;
}

}  // namespace sapwood::detail
