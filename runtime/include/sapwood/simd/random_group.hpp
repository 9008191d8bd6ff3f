// What the random splitter's kernels work on: a group of features, one in each lane, and a chunk of a node's rows.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/simd/sums.hpp"

namespace sapwood::detail {

struct RandomRow {
  /// Its row in the table that the features are read from.
  u32 place;
  /// As in Samples::entries.
  u32 entry;
  /// Its label, or its quantised target.
  i32 target;
  u32 weight;
};

/// Lanes beyond the group's features hold any values, and their results are ignored.
struct RandomGroup {
  /// The range of the values that are not missing. With none, least > greatest.
  float least[max_lanes];
  float greatest[max_lanes];
  /// NaN if a value is missing, and otherwise a zero.
  float missing[max_lanes];
  /// A draw from [0, 1).
  double unit[max_lanes];
  /// Values up to this go left; -infinity where all are equal.
  float threshold[max_lanes];
  /// 1 where missing values go left, and otherwise 0.
  float missing_left[max_lanes];
  /// -infinity for a cut that leaves too little on a side.
  double score[max_lanes];
};

struct RandomChunk {
  const RandomRow* rows;
  /// Rows x lanes.
  float* values;
  /// At most 2^15.
  u32 count;
  /// The lanes in use.
  u32 features;
  /// Whether it starts the ranges and sums, or else adds to them.
  bool is_first;
  bool may_be_missing;
  bool weighs_one_each;
};

/// The sums on the left of a group's cuts.
struct RandomSums {
  u32 rows[max_lanes];
  u32 weight[max_lanes];
  /// For values, the sum of weight x quantised target is 2^16 x upper + lower. Both are whole and exact.
  double upper[max_lanes];
  double lower[max_lanes];
  /// For classes, labels x lanes: the weight up to each class's last row. A node's rows are in order of their labels.
  u32* running;
};

struct RandomLimits {
  u32 min_leaf_rows;
  u32 min_leaf_weight;
};

struct RandomKernels {
  /// The features in a group.
  u32 lanes = 0;
  /// These two copy the chunk's values from a table of uint8 or float32, and widen the group's ranges by them. The
  /// first takes the features from number `first` on, which lie side by side. Both may be null.
  void (*copy_values)(const RandomChunk& chunk, RandomGroup& group, const Matrix& table, u32 first) = nullptr;
  void (*pick_values)(const RandomChunk& chunk, RandomGroup& group, const Matrix& table, const u32* features,
                      u32 count) = nullptr;
  /// For values that are in the chunk already.
  void (*widen_ranges)(const RandomChunk& chunk, RandomGroup& group) = nullptr;
  /// Turns ranges and draws into thresholds.
  void (*place_thresholds)(RandomGroup& group) = nullptr;
  void (*add_left_values)(const RandomChunk& chunk, const RandomGroup& group, RandomSums& left) = nullptr;
  void (*add_left_classes)(const RandomChunk& chunk, const RandomGroup& group, RandomSums& left) = nullptr;

  /// Writes the criterion's very scores, without L2 regularisation. Returns a bit for each of the first `count` lanes
  /// whose score is close to the highest of them. All three may be null.
  using Score = u32 (*)(const NodeSums& node, const RandomLimits& limits, const RandomSums& left, RandomGroup& group,
                        u32 count);
  Score score_squared_error = nullptr;
  Score score_poisson = nullptr;
  /// Beyond a weight of `max_exact_gini_weight` a score may be off by a rounding for each class.
  Score score_gini = nullptr;
  /// Fills in the draws of `count` features. It is null where vectors would be no faster.
  void (*draw_units)(u64 key, const u32* features, u32 count, RandomGroup& group) = nullptr;
};

/// Up to this weight, a double holds the sum of the classes' squares exactly.
inline constexpr u32 max_exact_gini_weight = 1U << 26;

}  // namespace sapwood::detail
