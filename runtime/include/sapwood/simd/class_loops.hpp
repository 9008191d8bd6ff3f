// What the tile of classes hands to its kernels.
#pragma once

#include "sapwood/simd/sums.hpp"

namespace sapwood::detail {

/// An entry of that tile is label << 24 | weight << 16 | row. A node's entries rise by label.
inline constexpr u32 entry_row_mask = 0xFFFF;
inline constexpr u32 entry_weight_shift = 16;
inline constexpr u32 entry_label_shift = 24;
inline constexpr u32 max_entry_weight = 255;
/// The highest label is kept to mark an end.
inline constexpr u32 max_entry_labels = 255;

/// With no more rows than this, no value has either of the two highest 16-bit codes.
inline constexpr u32 max_class_tile_rows = 0xFFFE;
inline constexpr u32 no_code = 0xFFFE;

/// A feature's codes, by the tile's row. They rise with the values.
struct ClassColumn {
  const void* codes;
  u32 n_codes;
  /// Whether code 0 is that of missing values.
  bool has_missing;
  bool categorical;
  /// Whether they are the codes of the table's ranks.
  bool as_ranked;
};

/// Where a node's codes are read: by column, or by row from a second copy.
struct CodeTable {
  const ClassColumn* columns;
  /// Null, with a stride of 1, to read by column.
  const u8* by_row;
  u32 stride;
  /// The bytes of a code: 1 or 2.
  u32 width;

  /// A row's code is number row x stride of these.
  [[gnu::always_inline]] [[nodiscard]] const void* of(std::size_t feature) const {
    return by_row != nullptr ? by_row + feature * width : columns[feature].codes;
  }
};

using Bound [[gnu::may_alias]] = float;

/// The bins of several features, end to end, with a plane of them for each class or pair of classes. Each feature's
/// first bin has the node's total taken off, but for the first feature's, so one running sum serves them all: the bins
/// (2, 3) and (4, 1) lie as 2, 3, -1, 1, and add up to 2, 5, 4, 5.
struct ClassPlanes {
  SumWord* bins;
  /// The words from one plane to the next: a multiple of the kernel's lanes, with a vector to spare.
  u32 stride;
  u32 planes;
  /// The bins in a plane. Zeros follow them.
  u32 size;
  /// The node's weight in each plane, and in all.
  const SumWord* totals;
  u32 weight;
  /// The least weight on either side of a cut.
  u32 least_weight;
  /// Once the empty bins are dropped, where each of the others was.
  SumWord* origins;
  /// These receive, for the cut after each bin, the bound and the left side's weight.
  Bound* bounds;
  SumWord* weights;
};

/// Two classes share a word, 16 bits each, in a node that weighs no more than this.
inline constexpr u32 max_paired_weight = 0x7FFF;

/// Turns the bins into running sums, bounds the cuts as BoundCuts does, and returns the highest bound.
using BoundPlanes = float (*)(const ClassPlanes& planes);

/// A small node's class weights are bytes, and the cross products of its Gini scores fit 31 bits.
inline constexpr u32 max_small_rows = 48;
inline constexpr u32 max_small_classes = 32;
inline constexpr u32 max_small_weight = 127;

/// A small node for each lane, to be split by Gini impurity. Two lanes may hold the same node.
struct SmallNodes {
  u32* entries;
  /// A position that is no node's. The max_small_rows positions after each node's first can be read.
  u32 spare_position;
  CodeTable codes;
  bool any_missing;
  u32 min_leaf_rows;
  /// By place in the draw and then by lane: the features, all numeric, and their order in a tie.
  u32 drawn;
  const u32* features;
  const u32* orders;
  u32 most_rows;
  i32 first[max_lanes];
  i32 rows[max_lanes];

  // The results. The entries are partitioned, unless left_rows is 0, which says that there is no cut.
  i32 left_rows[max_lanes];
  i32 left_weight[max_lanes];
  i32 feature[max_lanes];
  /// The codes on either side of the threshold; no_code if only missing values are on the right.
  i32 code[max_lanes];
  i32 next_code[max_lanes];
  /// 0 if the node has no missing value of that feature, 1 if they go right, and 2 if left.
  i32 missing[max_lanes];
  /// Of the node's classes' weights.
  i32 squares[max_lanes];
};

/// ClassLoops::rank_few takes this many codes at most. Its arrays have rank_spare elements to spare.
inline constexpr u32 max_few_codes = 256;
inline constexpr u32 rank_spare = 64;

/// A bit for each code, and for each word of those, how many are set before it.
struct CodeSet {
  u64* bits;
  u32* before;
};

struct Partition;

/// As in Kernels, a null entry stands for a scalar loop.
struct ClassLoops {
  /// Moves the bins that are not 0 in every plane to the front, and sets the size and the origins.
  void (*drop_empty_bins)(ClassPlanes& planes) = nullptr;
  BoundPlanes bound_gini = nullptr;
  BoundPlanes bound_paired_gini = nullptr;
  BoundPlanes bound_entropy = nullptr;
  BoundPlanes bound_paired_entropy = nullptr;
  /// For codes of 1 or 2 bytes, with no moves, and the tile's row mask. It reads a vector of entries beyond the last.
  u32 (*partition)(const Partition& job) = nullptr;
  /// Writes for each code how many of them are smaller.
  void (*rank_few)(const u16* codes, u32 count, u16* ranks) = nullptr;
  /// Writes for each code how many distinct ones are smaller, and returns how many are distinct.
  u32 (*rank_many)(const u16* codes, u32 count, u32 n_codes, CodeSet set, u16* ranks) = nullptr;
  void (*split_small_nodes)(SmallNodes& nodes) = nullptr;
};

}  // namespace sapwood::detail
