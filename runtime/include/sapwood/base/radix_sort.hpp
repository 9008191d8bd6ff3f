// Sorts pairs of a key and a position by their keys.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// The key is the upper half.
using Pair [[gnu::may_alias]] = u64;

inline u64 make_pair(u32 key, u32 position) { return u64{key} << 32 | position; }
inline u32 key_in(u64 pair) { return static_cast<u32>(pair >> 32); }
inline u32 position_in(u64 pair) { return static_cast<u32>(pair); }

inline constexpr u32 radix_bits = 11;
/// For digits of at most so many bits, from 8 up.
constexpr u32 radix_counters_for(u32 digit_bits) { return (31 / digit_bits + 1) << digit_bits; }
inline constexpr u32 radix_counters = radix_counters_for(radix_bits);

/// A stable sort by the `bits` low bits of the keys. `spare` holds `count` pairs, and `counters` enough words for
/// digits of `most_bits`. Returns whichever of `pairs` and `spare` holds the result.
Pair* radix_sort(Pair* pairs, Pair* spare, u32 count, u32 bits, u32* counters, u32 most_bits = radix_bits);

}  // namespace sapwood::detail
