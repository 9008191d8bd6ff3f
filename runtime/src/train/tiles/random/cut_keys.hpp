// How the parts of the random search tell cuts, categories and values apart.
#pragma once

#include "base/float_order.hpp"

namespace sapwood::detail {

/// A feature has the cut that it draws, and the cut of all its values from the missing ones. As keys, these settle
/// ties.
inline constexpr u32 drawn_cut = 1;
inline constexpr u32 cut_from_missing = 2;

inline u32 category_key(float value) { return __builtin_isnan(value) ? missing_key : static_cast<u32>(value) + 1; }

/// Two missing values are alike.
inline bool differ(float a, float b) { return a != b && !(__builtin_isnan(a) && __builtin_isnan(b)); }

inline u32 lowest_bit(u32 bits) { return static_cast<u32>(__builtin_ctz(bits)); }

}  // namespace sapwood::detail
