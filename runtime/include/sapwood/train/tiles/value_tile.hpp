// The tile for the best cuts of one output. It keeps a sorted list for each feature, and scores every cut exactly.
#pragma once

#include "sapwood/train/tiles/sorted_lists.hpp"
#include "sapwood/train/tiles/tile.hpp"

namespace sapwood::detail {

class ValueTile final : public Tile {
 public:
  /// A run of a list's entries that have one key.
  struct Category {
    Block sums;
    double mean;
    u32 key;
  };

  struct Arrays {
    Node* stack;
    ValueRows::Arrays rows;
    SortedLists::Arrays lists;
    ValueNode* waiting;
    /// By feature.
    u32* features;
    double* scores;
    double* positions;
    Category* categories;
  };

  /// Every feature's list is partitioned, so it pays only where a good part of them are drawn.
  static constexpr u32 most_rows(const Setup& setup) {
    const bool suits = ValueRows::suits(setup) && setup.parameters.splitter == Splitter::best &&
                       u64{4} * setup.extent.features_drawn >= setup.shape.features;
    return suits ? minimum(setup.extent.rows, max_listed_rows) : 0;
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const u32 features = setup.shape.features;
    return {DepthFirst::lay_out(arena, setup),
            ValueRows::lay_out(arena, setup),
            SortedLists::lay_out(arena, setup),
            arena.take<ValueNode>(bit_width(setup.extent.tile_rows) + 2),
            arena.take<u32>(features),
            arena.take_lines<double>(features + max_lanes),
            arena.take_lines<double>(features + max_lanes),
            arena.take<Category>(setup.shape.categorical ? category_bins : 0)};
  }
  ValueTile(const Setup& setup, const Arrays& arrays, Grower* grower);

 private:
  bool grow(Node& node) override;
  [[nodiscard]] bool splitter_is_faster(const Node& node) const;
  bool find_cut(const ValueNode& node);
  void scan_numbers(const ValueNode& node) const;
  void scan_plainly(const ValueNode& node, u32 feature) const;
  [[nodiscard]] double score_of(const Block& left) const;
  u32 scan_categories(const ValueNode& node, u32 feature) const;
  void split(const ValueNode& node, ValueNode* children);
  u32 cut_numbers(const ValueNode& node, Block& left_sums);
  u32 cut_categories(const ValueNode& node, Block& left_sums);
  [[nodiscard]] float threshold_between(u32 feature, u32 low_entry, u32 high_entry) const;

  const Arrays arrays_;
  const Dataset& data_;
  const ScoreFunctions& criterion_;
  /// Null for the scalar kernel.
  ScanLists scan_lists_;
  ValueRows rows_;
  SortedLists lists_;
  Cut cut_;
};

inline constexpr TilePart value_tile{create<Builder, ValueTile>, ValueTile::most_rows};

}  // namespace sapwood::detail
