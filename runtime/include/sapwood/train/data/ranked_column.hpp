// One feature's rank codes.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// Codes count a column's distinct values, or its bins, in order. If any value is missing, code 0 is theirs.
/// A categorical column always has that code, and then one for each category number.
struct RankedColumn {
  /// By row, each `width` bytes wide.
  const void* codes;
  /// By key - 1: the value, or for bins the least and the greatest value.
  const float* values;
  /// The rows in order of their codes; null unless presorting pays for this column.
  const u32* order;
  u32 n_codes;
  u8 width;
  /// A code's key is the code plus this: 0 if code 0 is for missing values, otherwise 1.
  u8 key_of_first;
  bool binned;
  bool categorical;

  [[nodiscard]] bool has_missing() const { return key_of_first == 0; }
  [[nodiscard]] float least_of(u32 key) const { return values[binned ? 2 * (key - 1) : key - 1]; }
  [[nodiscard]] float greatest_of(u32 key) const { return values[binned ? 2 * key - 1 : key - 1]; }
};

/// The bytes that hold any of so many codes.
constexpr u32 width_of(u32 codes) { return codes <= 1U << 8 ? 1 : codes <= 1U << 16 ? 2 : 4; }

/// Calls `visitor` with `codes` as a pointer of the type that is `width` bytes wide.
template <class Visitor>
auto visit_codes(const void* codes, u32 width, Visitor&& visitor) {
  if (width == 1) return visitor(static_cast<const u8*>(codes));
  if (width == 2) return visitor(static_cast<const u16*>(codes));
  return visitor(static_cast<const u32*>(codes));
}

}  // namespace sapwood::detail
