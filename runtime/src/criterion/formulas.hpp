// What a criterion computes from sums. The splitters and the public Criterion both go through these.
#pragma once

#include "criterion/sums.hpp"
#include "sapwood/parameters.hpp"

namespace sapwood::detail {

/// The bound of a cut that has an empty side.
inline constexpr float no_bound = -__builtin_inff();

/// Screens `count` cuts, whose left sums are consecutive records. Writes a float32 bound for each, and returns the
/// highest. Bounds may differ between kernels; what holds for all is the promise of Formulas::bar.
using BoundCuts = float (*)(const NodeSums& node, const Quad* left, u32 count, float* bounds);

struct Formulas {
  Impurity criterion;
  /// The figure by which cuts are ranked: a pure function of the sums, and the same with the sides exchanged.
  /// Both sides have weight. It is -infinity for a cut that the criterion forbids.
  double (*score)(const NodeSums& node, const Quad* left, u32 left_weight);
  /// Weight x impurity that a cut with this score removes. Only L2 regularisation makes it negative.
  double (*gain)(const NodeSums& node, double score);
  /// Every cut that scores at least `score` has a bound of at least this.
  float (*bar)(const NodeSums& node, double score);
  /// The scalar kernel's screen.
  BoundCuts bound;
  /// The impurity of a record of classes. Null for regression, where sums alone do not give it.
  double (*impurity)(const NodeSums& node, const Quad* record);
};

/// A screen that lets every cut through.
float bound_nothing(const NodeSums& node, const Quad* left, u32 count, float* bounds);

}  // namespace sapwood::detail
