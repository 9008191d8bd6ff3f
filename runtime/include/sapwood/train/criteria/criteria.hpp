// The criterion's role: to score a cut, and to say what a node is worth. It knows nothing of trees or of row order.
#pragma once

#include "sapwood/simd/lists.hpp"
#include "sapwood/train/data/order_statistics.hpp"

namespace sapwood::detail {

/// A node whose targets are quantised. A node of classes also has its sums loaded.
struct NodeView {
  const Samples& samples;
  const Node& node;
  const NodeSums& sums;
};

struct NodeSummary {
  /// In the node's units.
  double weight = 0;
  double impurity = 0;
  /// What a leaf would predict for the first output.
  double value = 0;
};

/// How a criterion ranks a node's cuts.
struct ScoreFunctions {
  /// A pure function of the sums, and the same with the sides exchanged. Both sides have weight. It is -infinity for a
  /// cut that the criterion forbids.
  double (*score)(const NodeSums& node, const Block* left, u32 left_weight);
  /// The screen that rules most cuts out before they are scored, and its entry in the table of kernels, if it has one.
  BoundCuts bound;
  BoundCuts Kernels::*vector_bound;
  /// Every cut that scores at least `score` has a bound of at least this.
  float (*least_bound)(const NodeSums& node, double score);
  /// Whether the kernels for tiny nodes compute its scores.
  bool scored_in_lanes;
  /// The entries in the table of kernels that score a tile's sorted lists and screen them, if it has those.
  ScanLists Kernels::*scan_lists = nullptr;
  ScreenList Kernels::*screen_list = nullptr;

  /// A criterion of order statistics has these two in place of all the above: weight x impurity of one side of a cut,
  /// in steps, and what a leaf of that side would predict.
  i64 (*side_loss)(const OrderStatistics& order) = nullptr;
  double (*side_value)(const OrderStatistics& order) = nullptr;
};

/// How it measures nodes. A tree of classes that needs no gains links none of this.
struct ImpurityFunctions {
  /// Weight x impurity that a cut with this score removes. Only L2 regularisation makes it negative.
  double (*gain)(const NodeSums& node, double score);
  NodeSummary (*summarise)(const NodeView& view, bool with_impurity);
  /// A class's share of the weight, or what a leaf would predict for an output.
  double (*value_of)(const NodeView& view, u32 k);
  /// Its impurity is in units of Node::target_unit to this power.
  u8 unit_power;

  [[nodiscard]] double unit_in(const Node& node) const {
    return unit_power == 0 ? 1 : node.target_unit * (unit_power == 2 ? node.target_unit : 1);
  }
};

/// The descriptor of a criterion, beside its CriterionTraits.
struct CriterionPart {
  const ScoreFunctions* scores;
  const ImpurityFunctions* impurity;
};

#define SAPWOOD_DECLARE(name, ...)           \
  extern const ScoreFunctions name##_scores; \
  extern const ImpurityFunctions name##_impurity;
SAPWOOD_CRITERIA(SAPWOOD_DECLARE)
#undef SAPWOOD_DECLARE

/// Called at run time, this links the criteria of classes, or else all the others.
template <bool OfClasses>
constexpr CriterionPart part_of(Impurity criterion) {
#define SAPWOOD_CASE(name, c_name, basis)                                       \
  if constexpr ((Basis::basis == Basis::class_weights) == OfClasses) {          \
    if (criterion == Impurity::name) return {&name##_scores, &name##_impurity}; \
  }
  SAPWOOD_CRITERIA(SAPWOOD_CASE)
#undef SAPWOOD_CASE
  return {};
}

// What several criteria share.

/// A screen that lets every cut through.
inline float bound_nothing(const NodeSums& /*node*/, const Block* /*left*/, u32 count, float* bounds) {
  for (u32 i = 0; i < count; ++i) bounds[i] = __FLT_MAX__;
  return __FLT_MAX__;
}

inline double share_of_class(const NodeView& view, u32 k) {
  return static_cast<double>(words(view.sums.total)[k]) / view.sums.weight;
}

inline double mean_of_output(const NodeView& view, u32 k) { return mean_of(view.samples, view.node, k); }

/// For a ranked node whose positions are in `pairs`, in order of a feature's keys: fills in the order's `gains`, in
/// steps, and any `side_values`, for each cut between two keys. A cut that gains nothing gets a negative number.
void sweep_cuts(const ScoreFunctions& criterion, OrderStatistics& order, const Pair* pairs);
NodeSummary summarise_in_order(const ScoreFunctions& criterion, const NodeView& view, bool with_impurity);
double value_in_order(const ScoreFunctions& criterion, const NodeView& view, u32 output);

}  // namespace sapwood::detail
