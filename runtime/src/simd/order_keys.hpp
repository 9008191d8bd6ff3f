// Putting a node's keys in order: by listing the ranks that occur, or by comparing every key with every other.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

template <class Isa>
u32 list_marked(u8* marks, u32 count, u32* positions) {
  u32* out = positions;
  for (u32 start = 0; start < count; start += 64) {
    u64 found = Isa::marked(marks + start);
    if (found == 0) continue;
    __builtin_memset(marks + start, 0, 64);
    u32* const end = out + __builtin_popcountll(found);
    // Eight at a time, whatever is left, since a mispredicted exit costs more than the spare stores.
    for (; out < end; out += 8) {
      for (u32 i = 0; i < 8; ++i) {
        out[i] = start + static_cast<u32>(__builtin_ctzll(found | u64{1} << 63));
        found &= found - 1;
      }
    }
    out = end;
  }
  return static_cast<u32>(out - positions);
}

template <class Isa>
void count_smaller(const i32* keys, u32 count, u32* smaller) {
  using I = Ints<Isa>;
  constexpr u32 step = lanes_of<Isa> < max_lanes ? 2 : 1;
  for (u32 i = 0; i < count; i += step * lanes_of<Isa>) {
    const I first = I::load_unaligned(keys + i);
    const I last = I::load_unaligned(keys + i + (step - 1) * lanes_of<Isa>);
    I below_first(0);
    I below_last(0);
    for (u32 j = 0; j < count; ++j) {
      const I other(keys[j]);
      below_first -= Isa::all_ones(other < first);
      below_last -= Isa::all_ones(other < last);
    }
    below_first.store_unaligned(reinterpret_cast<i32*>(smaller + i));
    below_last.store_unaligned(reinterpret_cast<i32*>(smaller + i + (step - 1) * lanes_of<Isa>));
  }
}

}  // namespace sapwood::detail
