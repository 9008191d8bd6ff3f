// The pieces of the trainer that a plan calls for. A constexpr plan names only those, so only they are linked.
#pragma once

#include "sapwood/detail/extent.hpp"

namespace sapwood::detail {

struct BuilderPart;
struct ConstraintPart;
struct EnsemblePart;
struct Formulas;
struct RankedPart;
struct SearchPart;
struct TargetPart;
struct WeightPart;

extern const EnsemblePart forest_part, boost_part, adaboost_part, embedding_part, isolation_part;
extern const BuilderPart depth_first_part, best_first_part;
extern const Formulas gini_formulas, entropy_formulas, squared_error_formulas, poisson_formulas;
extern const TargetPart label_part, value_part;
extern const SearchPart in_place_search_part, random_search_part, category_search_part;
extern const WeightPart weight_part;
extern const ConstraintPart monotonic_part;
extern const RankedPart ranked_part;

struct Parts {
  const EnsemblePart* ensemble = nullptr;
  const BuilderPart* builder = nullptr;
  const Formulas* formulas = nullptr;
  const TargetPart* targets = nullptr;
  const SearchPart* numeric_search = nullptr;
  // Each of these is null where it is not needed.
  const SearchPart* category_search = nullptr;
  const WeightPart* weights = nullptr;
  const ConstraintPart* constraint = nullptr;
  const RankedPart* ranked = nullptr;
};

constexpr const EnsemblePart* ensemble_of(Kind kind) {
  switch (kind) {
    case Kind::boost: return &boost_part;
    case Kind::adaboost: return &adaboost_part;
    case Kind::embedding: return &embedding_part;
    case Kind::isolation: return &isolation_part;
    default: return &forest_part;
  }
}

constexpr const Formulas* formulas_of(Impurity criterion) {
  switch (criterion) {
    case Impurity::gini: return &gini_formulas;
    case Impurity::entropy: return &entropy_formulas;
    case Impurity::poisson: return &poisson_formulas;
    default: return &squared_error_formulas;
  }
}

constexpr Parts parts_of(const Shape& shape, const Parameters& p, bool ranked) {
  Parts parts;
  parts.ensemble = ensemble_of(p.kind);
  parts.builder = is_recorded(p) ? &best_first_part : &depth_first_part;
  parts.formulas = formulas_of(p.criterion);
  parts.targets = counts_classes(p) ? &label_part : &value_part;
  parts.numeric_search = p.splitter == Splitter::random ? &random_search_part : &in_place_search_part;
  if (shape.categorical) parts.category_search = &category_search_part;
  if (is_weighted(shape, p)) parts.weights = &weight_part;
  if (p.monotonic_cst != nullptr) parts.constraint = &monotonic_part;
  if (ranked) parts.ranked = &ranked_part;
  return parts;
}

}  // namespace sapwood::detail
