// The random splitter's search of one node of a tile. The drawn features go through the lanes a group at a time: one
// pass over the rows finds their ranges, and a second adds up the rows on the left of their thresholds.
#pragma once

#include "sapwood/base/random.hpp"
#include "sapwood/train/search/tuning.hpp"
#include "sapwood/train/tiles/random/tile_features.hpp"

namespace sapwood::detail {

extern const RandomKernels scalar_random_kernels;

class RandomSearch {
 public:
  /// The categories that a lane's feature has in the node, and those of them that go left.
  struct Subset {
    u32 present[format::category_words];
    u32 left[format::category_words];
  };

  struct Arrays {
    RandomGroup* group;
    float* values;
    /// One holds the best cut's sums, while the other is used for the next group.
    RandomSums* sums[2];
    u32* running;
    Block* record;
    u32* features;
    Subset* subsets;
    u64* shuffled;
    i64* x_log_x;
  };

  /// For the widest vectors. A larger node's values do not stay from the first pass to the second, and are read again.
  /// That costs most where they are picked; but a tile that is short of memory does better to hold more rows.
  static constexpr u32 chunk_rows(const Setup& setup) {
    const Extent& e = setup.extent;
    const bool is_generous = e.tile_rows >= setup.shape.rows && e.features_drawn < setup.shape.features;
    return minimum(e.tile_rows / (is_generous ? 2 : 8) + 32, is_generous ? most_chunk_rows : most_chunk_rows / 4);
  }
  static constexpr u32 tabulated_logs(const Setup& setup) {
    return setup.parameters.criterion == Impurity::entropy ? minimum(setup.extent.tile_rows, most_tabulated_logs) : 0;
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {arena.take_lines<RandomGroup>(1),
            arena.take_lines<float>(u64{chunk_rows(setup)} * max_lanes),
            {arena.take_lines<RandomSums>(1), arena.take_lines<RandomSums>(1)},
            arena.take_lines<u32>(u64{2} * setup.extent.values * max_lanes),
            arena.take<Block>(setup.extent.record_blocks),
            arena.take<u32>(setup.shape.features + max_lanes),
            arena.take<Subset>(setup.shape.categorical ? max_lanes : 0),
            arena.take<u64>(setup.shape.categorical ? format::max_categories : 0),
            arena.take<i64>(tabulated_logs(setup))};
  }
  RandomSearch(const Setup& setup, const Arrays& arrays, const TileFeatures& features, const NodeSplitter& splitter,
               const ScoreFunctions& criterion);

  /// Returns the best of the cuts that a node draws, or null. A node of classes has its rows in order of their labels.
  const Cut* find_cut(u64 path, const RandomRow* rows, const NodeSums& sums, const RandomLimits& limits);

  // These are for the cut that was found.

  [[nodiscard]] u32 left_rows() const { return left_rows_; }
  [[nodiscard]] u32 left_weight() const { return left_weight_; }
  /// In the form of the node's own record.
  [[nodiscard]] const Block* left_sums() const { return arrays_.record; }
  /// Which of a node's two rows goes left.
  [[nodiscard]] u32 left_of_pair() const;
  /// Copies the node's rows, in their order, with those that go left first.
  void partition(RandomRow* to) const;

 private:
  void search_node(u64 path);
  void search(const FeatureDraw& draw, u32 first);
  void search_group(const FeatureDraw& draw, u32 first);
  void read_chunk(const FeatureDraw& draw, u32 start, bool is_first);
  void pick_values() const;
  void add_up_left(const FeatureDraw& draw);
  void draw_sides();
  void consider_cuts(const FeatureDraw& draw, u32 key);
  double score_of(u32 lane);
  [[nodiscard]] double entropy_score(u32 left_weight) const;
  void copy_sums(const RandomSums& left, u32 lane);
  void take_best_sums();
  [[nodiscard]] bool is_constant(u32 feature) const;
  [[nodiscard]] Random draws_of(u32 lane) const { return Random(derive(thresholds_key_, group_features_[lane])); }
  [[nodiscard]] bool has_missing(u32 lane) const { return __builtin_isnan(arrays_.group->missing[lane]); }

  // pair_search.cpp
  bool search_pair(u64 path);

  // partition.cpp
  void partition_by_table(RandomRow* to) const;

  // category_lanes.cpp
  void list_categories();
  void draw_subset(u32 lane);
  void replace_categories() const;
  void take_subset(u32 lane);

  const Setup& setup_;
  const TileFeatures& features_;
  const Dataset& data_;
  const ScoreFunctions& criterion_;
  const RandomKernels& kernels_;
  const Arrays arrays_;
  const u32 chunk_rows_;
  /// Null unless the kernels can score this criterion.
  RandomKernels::Score score_in_lanes_ = nullptr;

  // The node.
  const RandomRow* rows_ = nullptr;
  const NodeSums* sums_ = nullptr;
  const Matrix* table_ = nullptr;
  RandomLimits limits_{};
  u64 thresholds_key_ = 0;

  // The group.
  RandomChunk chunk_{};
  const u32* group_features_ = nullptr;
  u32 group_first_ = 0;
  u32 group_size_ = 0;
  /// A bit for each lane.
  u32 categorical_lanes_ = 0;
  RandomSums* left_;

  // The best cut.
  Cut best_;
  /// Unlike the cut's own, it is for the tile's values.
  float threshold_ = 0;
  const RandomSums* best_left_ = nullptr;
  u32 best_lane_ = 0;
  /// Whether that lane of the chunk still holds all the node's values.
  bool best_is_in_chunk_ = false;
  u32 left_rows_ = 0;
  u32 left_weight_ = 0;
  /// `unlimited` unless search_pair() found the cut.
  u32 left_of_pair_ = 0;
};

}  // namespace sapwood::detail
