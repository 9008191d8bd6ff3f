// Records of integer sums over rows. Integers add up alike in any order, so every strategy and CPU gets the same.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// A block in a vector register, where there are any.
using AlignedLanes [[gnu::vector_size(16)]] = u64;
using BlockLanes [[gnu::aligned(8)]] = AlignedLanes;

/// A record of sums is one or more 16-byte blocks.
///   For classes: a 32-bit weight for each, then the number of rows if it is wanted, then zeros.
///   For outputs: the first output's 64-bit sum of weight x quantised target, the weight, the rows, then the other
///   outputs' sums.
/// A node's weight is under 2^31, so two records can be added as 64-bit numbers without a carry between words.
union [[gnu::may_alias]] Block {
  u64 half[2];
  /// Use this in place: clang takes a reference to it for a reference to 16 aligned bytes.
  BlockLanes lanes;
};

static_assert(alignof(Block) == 8);

using SumWord [[gnu::may_alias]] = u32;
using SumWide [[gnu::may_alias]] = i64;

inline constexpr u32 weight_word = 2;
inline constexpr u32 output_rows_word = 3;

// The kernels call these too. Inlining them keeps a copy that is built for one instruction set from the linker.
[[gnu::always_inline]] inline SumWord* words(Block* record) { return reinterpret_cast<SumWord*>(record); }
[[gnu::always_inline]] inline const SumWord* words(const Block* record) {
  return reinterpret_cast<const SumWord*>(record);
}

inline SumWide& output_sum(Block* record, u32 output) {
  return reinterpret_cast<SumWide*>(record)[output == 0 ? 0 : output + 1];
}
inline i64 output_sum(const Block* record, u32 output) {
  return reinterpret_cast<const SumWide*>(record)[output == 0 ? 0 : output + 1];
}

inline void clear_all(Block* records, std::size_t blocks) { __builtin_memset(records, 0, blocks * sizeof(Block)); }

// A record is mostly a block or two long. The empty asm keeps these loops from becoming calls, which would be slower.
inline void clear(Block* record, u32 blocks) {
  for (u32 q = 0; q < blocks; ++q) {
    record[q].lanes = BlockLanes{};
    __asm__("");
  }
}

inline void copy(Block* to, const Block* from, u32 blocks) {
  for (u32 q = 0; q < blocks; ++q) {
    to[q].lanes = from[q].lanes;
    __asm__("");
  }
}

inline void add(Block* to, const Block* from, u32 blocks) {
  for (u32 q = 0; q < blocks; ++q) to[q].lanes += from[q].lanes;
}

inline bool is_empty(const Block* record, u32 blocks) {
  u64 any = 0;
  for (u32 q = 0; q < blocks; ++q) any |= record[q].half[0] | record[q].half[1];
  return any == 0;
}

/// The sums of all a node's rows, and the form of its records.
struct NodeSums {
  Block* total = nullptr;
  /// The class that each weight is of, in rising order; null if there is a weight for every class.
  const u32* labels = nullptr;
  /// L2 regularisation, in the node's units of weight.
  double l2 = 0;
  u32 rows = 0;
  u32 weight = 0;
  /// The classes, or outputs, in a record.
  u32 values = 0;
  u32 blocks = 0;
  /// Where a record counts its rows; 0 if it does not.
  u32 rows_word = 0;
  bool of_classes = false;
};

/// The blocks of a record that counts its rows.
constexpr u32 record_blocks(bool of_classes, u32 values) { return values / (of_classes ? 4 : 2) + 1; }

/// For such records, before any node is loaded.
[[gnu::always_inline]] inline NodeSums sums_in(Block* total, bool of_classes, u32 values) {
  NodeSums sums;
  sums.total = total;
  sums.values = values;
  sums.blocks = record_blocks(of_classes, values);
  sums.rows_word = of_classes ? values : output_rows_word;
  sums.of_classes = of_classes;
  return sums;
}

inline u32 weight_of(const NodeSums& node, const Block* record) {
  if (!node.of_classes) return words(record)[weight_word];
  u32 weight = 0;
  for (u32 k = 0; k < node.values; ++k) weight += words(record)[k];
  return weight;
}

/// No kernel's vector has more 32-bit lanes. Arrays that kernels go through have this many elements to spare.
inline constexpr u32 max_lanes = 16;

/// running[i + 1] = running[i] + records[index[i]], for records of `blocks` blocks.
using Accumulate = void (*)(const Block* records, const u32* index, u32 count, u32 blocks, Block* running);

/// The bound of a cut that has an empty side.
inline constexpr float no_bound = -__builtin_inff();
/// Screens `count` cuts, whose left sums are consecutive records. Writes a float32 bound for each, and returns the
/// highest. Bounds may differ between kernels; what holds for all is the promise of ScoreFunctions::least_bound.
using BoundCuts = float (*)(const NodeSums& node, const Block* left, u32 count, float* bounds);

/// The first position from `from` whose bound is at least `least`; at least `count` if there is none.
using FindReaching = u32 (*)(const float* bounds, u32 from, u32 count, float least);

struct Kernels;

}  // namespace sapwood::detail
