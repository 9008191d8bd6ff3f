// The inner loops of training that have a vector form, as a table for each instruction set.
#pragma once

#include "criterion/formulas.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood::detail {

/// running[i + 1] = running[i] + records[index[i]], for records of `quads` quads.
using Accumulate = void (*)(const Quad* records, const u32* index, u32 count, u32 quads, Quad* running);
/// The first position from `from` whose bound is at least `bar`; at least `count` if there is none.
using FindReaching = u32 (*)(const float* bounds, u32 from, u32 count, float bar);

/// A tiny node, whose features lie side by side in the lanes. Each row in turn stands for the cut just above its key.
template <class Key, class Sum, class Score>
struct TinyNode {
  /// Rows x stride. The stride is a multiple of the kernel's lanes.
  const Key* keys;
  /// Each row's packed sums, and their total.
  const Sum* sums;
  Sum total;
  u32 rows;
  u32 stride;
  /// Receives rows x stride scores, then the best of each feature. A cut with an empty side scores below 0.
  Score* scores;
};

/// A sum packs the weights of up to five classes, six bits each. Up to a total weight of 45, float32 orders Gini's
/// scores exactly: two that differ do so by at least 16 / weight^4, which is more than float32's step at 45.
using TinyClasses = TinyNode<i32, i32, float>;
inline constexpr u32 tiny_class_bits = 6;
inline constexpr u32 max_tiny_classes = 5;
inline constexpr u32 max_tiny_class_weight = 45;

/// A sum is 256 x weight x level + weight, which a double holds exactly. Scores are 2^16 times the true ones.
using TinyValues = TinyNode<double, double, double>;
inline constexpr u32 max_tiny_value_weight = 127;

struct RowTable {
  const void* codes;
  std::size_t row_stride;
  u32 width;
  u32 row_mask;
};

/// A move is a row's position within its child, with this bit set for the right one.
inline constexpr u32 moved_right = 1U << 31;

/// A stable partition of a node's entries. One goes left if its code less `shift`, wrapping round, is at most `last`.
struct Partition {
  u32* entries;
  u32 count;
  u32 row_mask;
  /// A row's code is number row x stride of these, which are `width` bytes each.
  const void* codes;
  std::size_t stride;
  u32 width;
  u32 shift;
  u32 last;
  u32* spill;
  /// Null, or receives each position's move.
  u32* moves;
};

/// Arrays have max_lanes elements to spare at their ends, which kernels may read and overwrite.
struct Kernels {
  /// Of 32 bits.
  u32 lanes;
  Accumulate accumulate;
  BoundCuts bound_gini;
  BoundCuts bound_entropy;
  BoundCuts bound_squared_error;
  FindReaching find_reaching;
  /// Adds `count` consecutive one-quad records to `sum`.
  void (*add_up)(const Quad* records, u32 count, Quad* sum);
  /// Lists the positions of the bytes that are 0xFF, and zeroes them. All others are 0, up to a multiple of 64.
  u32 (*list_marked)(u8* marks, u32 count, u32* positions);
  /// Writes, for each of some distinct keys, how many are smaller.
  void (*count_smaller)(const i32* keys, u32 count, u32* smaller);
  void (*score_tiny_classes)(const TinyClasses& node, u32 classes);
  void (*score_tiny_values)(const TinyValues& node);
  /// Writes the first `stride` codes of each entry's row as doubles. Rows are `row_stride` codes apart.
  void (*widen_rows)(const RowTable& table, const u32* entries, u32 count, u32 stride, double* keys);

  // These are null where the instruction set cannot shuffle bytes.
  /// Returns the size of the left side.
  u32 (*partition_entries)(const Partition& job);
  /// Replaces each position in a list by its move, and brings those of the left child to the front.
  void (*partition_list)(u32* list, u32 count, const u32* moves, u32* spill);
};

extern const Kernels sse2_kernels, avx2_kernels, avx512_kernels, neon_kernels;

/// Null for the scalar kernel, whose loops lie beside their users so that a device links only those it needs.
const Kernels* vector_kernels(Kernel kernel);

/// The three loops of a scan, for one criterion.
struct ScanKernels {
  Accumulate accumulate;
  BoundCuts bound;
  FindReaching find_reaching;
};

ScanKernels scan_kernels(const Formulas& formulas, u32 values, const Kernels* vector);

}  // namespace sapwood::detail
