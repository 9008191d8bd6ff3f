// Records of integer sums over rows. Integers add up alike in any order, so every strategy and CPU gets the same.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sapwood::detail {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

/// A quad in a vector register, where there are any.
using AlignedLanes [[gnu::vector_size(16)]] = u64;
using QuadLanes [[gnu::aligned(8)]] = AlignedLanes;

/// A record is one or more quads.
///   For classes: a 32-bit weight for each, then the number of rows if it is wanted, then zeros.
///   For outputs: the first output's 64-bit sum of weight x level, the weight, the rows, then the other outputs' sums.
/// A node's weight is under 2^31, so two records can be added as 64-bit numbers without a carry between words.
union [[gnu::may_alias]] Quad {
  u64 half[2];
  /// Use this in place: clang takes a reference to it for a reference to 16 aligned bytes.
  QuadLanes lanes;
};

static_assert(alignof(Quad) == 8);

using SumWord [[gnu::may_alias]] = u32;
using SumWide [[gnu::may_alias]] = i64;

inline constexpr u32 weight_word = 2;
inline constexpr u32 output_rows_word = 3;

// The kernels call these too. Inlining them keeps a copy that is built for one instruction set from the linker.
[[gnu::always_inline]] inline SumWord* words(Quad* record) { return reinterpret_cast<SumWord*>(record); }
[[gnu::always_inline]] inline const SumWord* words(const Quad* record) {
  return reinterpret_cast<const SumWord*>(record);
}

inline SumWide& output_sum(Quad* record, u32 output) {
  return reinterpret_cast<SumWide*>(record)[output == 0 ? 0 : output + 1];
}
inline i64 output_sum(const Quad* record, u32 output) {
  return reinterpret_cast<const SumWide*>(record)[output == 0 ? 0 : output + 1];
}

inline void clear_all(Quad* records, std::size_t quads) { __builtin_memset(records, 0, quads * sizeof(Quad)); }

// A record is mostly a quad or two long. The empty asm keeps these loops from becoming calls, which would be slower.
inline void clear(Quad* record, u32 quads) {
  for (u32 q = 0; q < quads; ++q) {
    record[q].lanes = QuadLanes{};
    __asm__("");
  }
}

inline void copy(Quad* to, const Quad* from, u32 quads) {
  for (u32 q = 0; q < quads; ++q) {
    to[q].lanes = from[q].lanes;
    __asm__("");
  }
}

inline void add(Quad* to, const Quad* from, u32 quads) {
  for (u32 q = 0; q < quads; ++q) to[q].lanes += from[q].lanes;
}

inline bool is_empty(const Quad* record, u32 quads) {
  u64 any = 0;
  for (u32 q = 0; q < quads; ++q) any |= record[q].half[0] | record[q].half[1];
  return any == 0;
}

/// The sums of all a node's rows, and the form of its records.
struct NodeSums {
  Quad* total = nullptr;
  /// The class that each weight is of, in rising order; null if there is a weight for every class.
  const u32* labels = nullptr;
  /// L2 regularisation, in the node's units of weight.
  double l2 = 0;
  u32 rows = 0;
  u32 weight = 0;
  /// The classes, or outputs, in a record.
  u32 values = 0;
  u32 quads = 0;
  /// Where a record counts its rows; 0 if it does not.
  u32 rows_word = 0;
  bool of_classes = false;
};

inline u32 weight_of(const NodeSums& node, const Quad* record) {
  if (!node.of_classes) return words(record)[weight_word];
  u32 weight = 0;
  for (u32 k = 0; k < node.values; ++k) weight += words(record)[k];
  return weight;
}

}  // namespace sapwood::detail
