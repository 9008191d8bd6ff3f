// Where one way of the tile of classes gives way to another. None of these changes a model.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// The codes that a tile holds at most, and its drafts. With more drafts, fewer vectors are part empty.
inline constexpr u32 max_class_tile_cells = 1U << 28;
inline constexpr u32 max_class_drafts = 4096;

/// About how many cells can be loaded in the time that the tile saves on searching one, with ranks and without.
inline constexpr u32 loads_a_ranked_search = 1;
inline constexpr u32 loads_a_search_in_place = 3;

/// From this many rows for each class, bisection finds a node's classes faster than a pass does.
inline constexpr u32 long_class_run = 24;
/// Features are searched together while their bins leave half of a first-level cache to the rows.
inline constexpr u32 cached_bin_words = 4096;
/// A plane of bins takes this many times as long to screen for entropy as for Gini impurity.
inline constexpr u32 entropy_cost = 3;

/// Whether ranking a node's codes costs less than screening the bins that this saves.
constexpr bool is_ranked_in_node(u32 rows, u32 codes, u32 planes) {
  return codes > rows && (codes - rows) * (planes + 1) > 6 * rows + 48;
}

/// Whether comparing all with all ranks a node's codes faster than a set of bits does.
constexpr bool is_ranked_by_pairs(u32 rows, u32 codes) { return rows * rows <= 96 * rows + codes / 2; }

}  // namespace sapwood::detail
