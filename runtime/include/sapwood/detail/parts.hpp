// The pieces of the trainer that a plan calls for. A constexpr plan names only those, so only they are linked.
#pragma once

#include "sapwood/detail/extent.hpp"

namespace sapwood::detail {

struct BuilderPart;
struct ConstraintPart;
struct EnsemblePart;
struct Formulas;
struct SearchPart;
struct SplitterPart;
struct TargetPart;
struct WeightPart;

extern const EnsemblePart voting_forest_part, mean_forest_part, boost_part, adaboost_part, embedding_part,
    isolation_part;
extern const BuilderPart depth_first_part, plain_depth_first_part, best_first_part;
extern const Formulas gini_formulas, plain_gini_formulas, entropy_formulas, squared_error_formulas, poisson_formulas;
extern const TargetPart two_label_part, label_part, value_part;
extern const SearchPart in_place_search_part, random_search_part, category_search_part;
extern const WeightPart weight_part;
extern const ConstraintPart monotonic_part;
extern const SplitterPart in_place_part, byte_part, ranked_part;

/// Checks labels, or regression targets.
Status check_targets(const Dataset& data, const Parameters& parameters);
Status check_byte_labels(const Dataset& data, const Parameters& parameters);

struct Parts {
  const EnsemblePart* ensemble = nullptr;
  const BuilderPart* builder = nullptr;
  const Formulas* formulas = nullptr;
  const TargetPart* targets = nullptr;
  Status (*check_targets)(const Dataset&, const Parameters&) = nullptr;
  const SplitterPart* in_place = nullptr;
  // Each of these is null where it is not needed.
  const SearchPart* numeric_search = nullptr;
  const SearchPart* category_search = nullptr;
  const WeightPart* weights = nullptr;
  const ConstraintPart* constraint = nullptr;
  const SplitterPart* ranked = nullptr;
};

constexpr const EnsemblePart* ensemble_of(Kind kind, Task task) {
  switch (kind) {
    case Kind::boost: return &boost_part;
    case Kind::adaboost: return &adaboost_part;
    case Kind::embedding: return &embedding_part;
    case Kind::isolation: return &isolation_part;
    default: return task == Task::classify ? &voting_forest_part : &mean_forest_part;
  }
}

/// Called at run time, this links all four.
constexpr const Formulas* formulas_of(Impurity criterion) {
  switch (criterion) {
    case Impurity::gini: return &gini_formulas;
    case Impurity::entropy: return &entropy_formulas;
    case Impurity::poisson: return &poisson_formulas;
    default: return &squared_error_formulas;
  }
}

/// Whether no rule reads a node's real weight or a cut's gain. Without statistics, these need not be worked out.
constexpr bool is_plain(const Shape& shape, const Parameters& p) {
  return counts_classes(p) && !is_weighted(shape, p) && !is_recorded(p) && p.min_impurity_decrease == 0 &&
         p.min_weight_fraction_leaf == 0;
}

// These three leave out the ensemble and the ranked splitter, which the C API lets its caller name.

constexpr Parts common_parts(const Shape& shape, const Parameters& p) {
  Parts parts;
  parts.builder = is_recorded(p) ? &best_first_part : &depth_first_part;
  parts.check_targets = check_targets;
  parts.in_place = &in_place_part;
  parts.numeric_search = p.splitter == Splitter::random ? &random_search_part : &in_place_search_part;
  if (shape.categorical) parts.category_search = &category_search_part;
  if (is_weighted(shape, p)) parts.weights = &weight_part;
  if (p.monotonic_cst != nullptr) parts.constraint = &monotonic_part;
  return parts;
}

constexpr Parts class_tree_parts(const Shape& shape, const Parameters& p, bool statistics, bool ranked) {
  const bool plain = !statistics && is_plain(shape, p);
  Parts parts = common_parts(shape, p);
  parts.formulas = p.criterion == Impurity::entropy ? &entropy_formulas : plain ? &plain_gini_formulas : &gini_formulas;
  parts.targets = shape.outputs <= 2 ? &two_label_part : &label_part;
  if (plain) parts.builder = &plain_depth_first_part;
  if (shape.bytes) parts.check_targets = check_byte_labels;
  if (counts_bytes(shape, p)) {
    parts.in_place = &byte_part;
    if (!ranked) parts.numeric_search = nullptr;
  }
  return parts;
}

constexpr Parts value_tree_parts(const Shape& shape, const Parameters& p, bool /*statistics*/, bool /*ranked*/) {
  Parts parts = common_parts(shape, p);
  parts.formulas = p.criterion == Impurity::poisson ? &poisson_formulas : &squared_error_formulas;
  parts.targets = &value_part;
  return parts;
}

using TreeParts = Parts (*)(const Shape& shape, const Parameters& p, bool statistics, bool ranked);

constexpr TreeParts tree_parts_of(const Parameters& p) {
  return counts_classes(p) ? class_tree_parts : value_tree_parts;
}

}  // namespace sapwood::detail
