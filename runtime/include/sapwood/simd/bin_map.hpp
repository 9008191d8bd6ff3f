// A rising function from a feature's keys to a few bins.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// Bin 0 is for missing values, and bin 1 for the keys up to `low`. Then come `inner` bins of equal width, whose first
/// and last also take what lies beyond them, and one bin for the keys above `high`.
struct BinMap {
  enum class Scale : u8 {
    /// Each key has a bin of its own. All keys lie from `low` to `high`, and `low` is 1 if any is missing.
    each_key,
    /// Widths are measured in keys, which for floats is a logarithmic scale.
    keys,
    /// Widths are measured in the floats that the keys stand for.
    values,
  };
  static constexpr u32 first_inner = 2;

  u32 low = 0;
  u32 high = UINT32_MAX;
  u32 inner = 0;
  /// Where the first inner bin starts, as a key or else as a value.
  u32 first_key = 0;
  float first_value = 0;
  /// Bins for each two keys, or for each unit of value. It is positive and finite.
  float density = 1;
  Scale scale = Scale::each_key;
  /// Whether only the first and the last inner bin can hold two keys.
  bool is_fine = false;

  [[nodiscard]] u32 bins() const { return first_inner + inner + 1; }
};

}  // namespace sapwood::detail
