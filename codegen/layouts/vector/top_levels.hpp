// The tables with which a block of rows passes the top levels of each tree, one byte a row.
//
// Each feature becomes its rank among the top levels' thresholds, which decides every split as the feature itself
// would.
#pragma once

#include "codegen/layouts/vector/walk_plan.hpp"

namespace sapwood::codegen {

struct TopLevels {
  explicit TopLevels(const WalkPlan& walk);

  /// Each tree's top is padded to a full tree of this many levels.
  std::uint32_t levels;

  /// A quantiser ranks one feature among at most 254 thresholds, and fills a column of ranks for each of the feature's
  /// keys. For each numeric feature, the number of its quantisers; for each quantiser, its halvings, rounds and
  /// thresholds.
  std::vector<std::uint64_t> quantisers;
  std::vector<std::uint64_t> halvings;
  std::vector<std::uint64_t> rounds;
  std::vector<std::uint64_t> sizes;
  /// Each quantiser is rows of 16 bytes, one for each group of thresholds: for each halving, the groups' middles; each
  /// group's first rank, less 128; and for each round, a threshold of each group. Thresholds take four rows, the
  /// lowest byte first, and their lower three bytes are less 128.
  std::vector<std::int8_t> thresholds;

  /// For each tree, and each node n (with the children 2n + 1 and 2n + 2): ranks below the limit go left.
  std::vector<std::uint64_t> columns;
  std::vector<std::int8_t> limits;
  /// For each tree, the WalkPlan nodes below its top levels, from left to right, and the most steps that remain.
  std::vector<std::uint32_t> exits;
  std::vector<std::uint64_t> steps_left;
};

}  // namespace sapwood::codegen
