// A node's sorted lists, as the kernels that score all its cuts read them.
#pragma once

#include "sapwood/simd/sums.hpp"

namespace sapwood::detail {

/// A list's entry is a key in the high half, and twice a row's number in the low half. Twice, because addresses scale
/// an index by 8 at most and a record has 16 bytes. Key 0 is for missing values.
[[gnu::always_inline]] inline u32 list_entry(u32 key, u32 row) { return key << 16 | 2 * row; }
[[gnu::always_inline]] inline u32 key_of_entry(u32 entry) { return entry >> 16; }
[[gnu::always_inline]] inline u32 row_of_entry(u32 entry) { return (entry & 0xFFFF) / 2; }
[[gnu::always_inline]] inline const Block* record_of_entry(const Block* records, u32 entry) {
  return reinterpret_cast<const Block*>(records->half + static_cast<u16>(entry));
}
inline constexpr u32 max_listed_rows = 1U << 15;

/// Features come in groups, one to each of a vector's doubles, and a group's lists are interleaved.
struct ListScan {
  /// The first group's first entries. The next group's are `group_stride` further on.
  const u32* entries;
  std::size_t group_stride;
  u32 groups;
  u32 rows;
  /// By row: weight x quantised target, and weight. Then their totals.
  const Block* records;
  i64 sum;
  u32 weight;
  u32 min_leaf_rows;
  u32 min_leaf_weight;
  bool may_be_missing;
  /// By feature, receive the exact score of its best cut or -infinity, and the position of the entry before that cut.
  /// `rows` is added to a position where missing values go left.
  double* scores;
  double* positions;
};

using ScanLists = void (*)(const ListScan& node);

}  // namespace sapwood::detail
