// The tile for the best cuts of one output. It keeps a sorted list for each feature.
#pragma once

#include "sapwood/train/search/tuning.hpp"
#include "sapwood/train/tiles/list_search.hpp"
#include "sapwood/train/tiles/tile.hpp"

namespace sapwood::detail {

class ValueTile final : public Tile {
 public:
  struct Arrays {
    Node* stack;
    ValueRows::Arrays rows;
    SortedLists::Arrays lists;
    ListSearch::Arrays search;
    ListedNode* waiting;
  };

  /// Sorting pays over many levels, or where the subtree ends in small nodes.
  static constexpr u32 most_rows_for(u32 levels) {
    return levels < 2 ? 0 : levels < least_listed_levels ? 4U << levels : unlimited;
  }
  /// Every feature's list is partitioned, so it pays only where a good part of them are drawn.
  static constexpr u32 most_rows(const Setup& setup) {
    const bool suits = ValueRows::suits(setup) && setup.parameters.splitter == Splitter::best &&
                       u64{6} * setup.extent.features_drawn >= setup.shape.features;
    const Extent& e = setup.extent;
    // A bootstrap leaves out about 37% of the rows.
    const u32 root_rows = setup.parameters.bootstrap ? minimum(e.rows, setup.shape.rows / 3 * 2 + 64) : e.rows;
    const u32 most = setup.shape.rows > most_presorted_rows ? most_sorted_tile_rows : max_listed_rows;
    return suits ? minimum(minimum(root_rows, most), most_rows_for(e.depth)) : 0;
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {DepthFirst::lay_out(arena, setup), ValueRows::lay_out(arena, setup), SortedLists::lay_out(arena, setup),
            ListSearch::lay_out(arena, setup), arena.take<ListedNode>(bit_width(setup.extent.tile_rows) + 3)};
  }
  ValueTile(const Setup& setup, const Arrays& arrays, Grower* grower);

 private:
  bool grow(Node& node) override;
  [[nodiscard]] u32 most_rows_against(const Ranks& ranks) const;
  bool splitter_is_faster(const Node& node);
  ListedNode* split(ListedNode* node, Cut& cut);
  [[nodiscard]] const RankedColumn* column_of_keys(u32 feature) const;
  void note_threshold(u32 feature) const;
  void set_thresholds(u32 first_split) const;

  ValueRows rows_;
  SortedLists lists_;
  ListSearch search_;
  ListedNode* waiting_nodes_;
  /// What most_rows_against() gave, once the ranks were ready.
  u32 most_rows_ = 0;
  bool knows_ranks_ = false;
};

inline constexpr TilePart value_tile{create<Builder, ValueTile>, ValueTile::most_rows};

}  // namespace sapwood::detail
