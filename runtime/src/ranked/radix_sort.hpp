// Sorts pairs of a key and a position by their keys.
#pragma once

#include "criterion/sums.hpp"

namespace sapwood::detail {

/// The key is the upper half.
using Pair [[gnu::may_alias]] = u64;

inline u64 make_pair(u32 key, u32 position) { return u64{key} << 32 | position; }
inline u32 key_in(u64 pair) { return static_cast<u32>(pair >> 32); }
inline u32 position_in(u64 pair) { return static_cast<u32>(pair); }

/// A stable sort by the `bits` low bits of the keys. `spare` holds `count` pairs, and `counters` 3 << radix_bits words.
/// Returns whichever of `pairs` and `spare` holds the result.
Pair* radix_sort(Pair* pairs, Pair* spare, u32 count, u32 bits, SumWord* counters);

}  // namespace sapwood::detail
