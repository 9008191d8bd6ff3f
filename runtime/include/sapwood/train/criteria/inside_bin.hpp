// Bounds on the cuts that run through a bin, from nothing but its sums. They let a search skip most bins' rows.
#pragma once

#include "sapwood/train/criteria/criteria.hpp"

namespace sapwood::detail {

/// The quantised targets of a node with one output.
struct TargetSpread {
  /// The mean is `pivot` + `fraction`, with the fraction from 0 up to 1.
  i32 pivot = 0;
  double fraction = 0;
  /// No target is further above the mean, or below it. Both are positive.
  double above = 1;
  double below = 1;
  /// A little more than above / (above + below).
  double share_above = 1;

  static TargetSpread of(const NodeSums& node, i32 pivot, i32 least, i32 greatest);
};

/// Whether a cut that has `left` and any part of `bin` on its left may have a bound of at least `least_bound`, in the
/// terms of ScoreFunctions. For one output, the block after the bin holds those of its rows that are above the pivot.
using MayReach = bool (*)(const NodeSums& node, const TargetSpread& spread, const Block* left, const Block* bin,
                          double least_bound);

/// Where the criterion has no such bound, the function always says yes.
MayReach may_reach_for(const ScoreFunctions& criterion, const NodeSums& node);

}  // namespace sapwood::detail
