// The feature values that the random splitter's tile reads, as floats or bytes. It needs no ranks.
//
// A table that fits is copied once, for all trees. Otherwise each node that the tile takes is copied, unless so few of
// its features are drawn that it is better to read them where they lie, and spend the memory on rows.
#pragma once

#include "sapwood/simd/random_group.hpp"
#include "sapwood/train/search/node_splitter.hpp"
#include "sapwood/train/search/tuning.hpp"

namespace sapwood::detail {

class TileFeatures {
 public:
  using Arrays = float*;

  static constexpr bool can_do_without_copy(const Setup& setup) {
    return setup.parameters.max_bins == 0 && setup.extent.features_drawn < setup.shape.features;
  }
  /// Null for no copy.
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const Extent& e = setup.extent;
    const u64 cells = u64{e.tile_rows} * setup.shape.features;
    // A few shallow trees read less than the copy would.
    const u64 reads_a_row = u64{setup.parameters.n_estimators} * minimum(e.depth, bit_width(e.rows)) * e.features_drawn;
    const bool pays =
        e.tile_rows >= setup.shape.rows && cells <= most_random_cells && reads_a_row >= setup.shape.features;
    return arena.take_lines<float>(pays || !can_do_without_copy(setup) ? cells + max_lanes : 0);
  }
  TileFeatures(const Setup& setup, float* cells, const NodeSplitter& splitter);

  void load(const Node& node);
  /// The place of the loaded node's sample number `i`, which is of `row`.
  [[nodiscard]] u32 place_of(u32 i, u32 row) const { return holds_node_ ? i : row; }
  [[nodiscard]] bool may_be_missing() const { return may_be_missing_; }

  /// The layout that suits a node of so many rows. If all features are drawn, it is the tile's own, by row.
  [[nodiscard]] const Matrix& table_for(u32 rows) const { return rows > by_column_above_ ? by_column_ : by_row_; }
  /// With max_bins: the threshold to store for a numeric one that was drawn.
  [[nodiscard]] float outside_bins(u32 feature, float threshold) const;

 private:
  void copy_rows(const u32* entries, u32 count);
  void add_columns();
  template <class Cell>
  bool copy_as(const u32* entries, u32 count);
  void read_column(u32 feature, const u32* rows, u32 count, float* values) const;

  const Setup& setup_;
  const NodeSplitter& splitter_;
  float* cells_;
  Matrix by_row_;
  Matrix by_column_;
  u32 by_column_above_ = unlimited;
  bool holds_node_ = false;
  bool may_be_missing_ = false;
  /// Until a value shows otherwise.
  bool may_be_bytes_ = true;
};

}  // namespace sapwood::detail
