// Whether a shape and parameters, taken together, describe something that can be trained.
#pragma once

#include "sapwood/train/ensembles/ensemble.hpp"

namespace sapwood::detail {

constexpr Code check_shape(const Shape& shape, const Parameters& p) {
  if (shape.rows == 0) return Code::no_rows;
  if (shape.features == 0) return Code::no_features;
  if (shape.outputs == 0) return Code::no_targets;
  if (shape.rows > max_rows || shape.validation_rows > max_rows || shape.features > format::max_features ||
      shape.outputs > format::max_outputs) {
    return Code::too_large;
  }
  const KindTraits kind = traits_of(p.kind);
  if ((p.task != Task::none) != kind.takes_target) return Code::bad_task;
  return p.task != Task::classify && shape.outputs > 1 && !kind.averages ? Code::several_outputs : Code::ok;
}

constexpr Code check_trees(const Shape& shape, const Parameters& p, Fitted fitted) {
  const bool of_classes = fitted == Fitted::classes;
  const bool has_a_choice = of_classes || fitted == Fitted::values;
  if (has_a_choice ? (traits_of(p.criterion).basis == Basis::class_weights) != of_classes
                   : p.criterion != Impurity::squared_error) {
    return Code::bad_criterion;
  }
  const bool takes_constraints = traits_of(p.kind).averages || p.kind == Kind::boost;
  if (p.monotonic_cst != nullptr && (!takes_constraints || shape.outputs > (p.task == Task::classify ? 2U : 1U))) {
    return Code::bad_monotonic_cst;
  }
  if (p.l2_regularization != 0 && fitted != Fitted::gradients) return Code::bad_l2_regularization;
  if (of_classes && p.leaf_bits > 16) return Code::bad_leaf_bits;
  const KindTraits kind = traits_of(p.kind);
  if (p.n_estimators != 1 && !kind.is_forest && !kind.has_stages) return Code::bad_n_estimators;
  return p.n_estimators > UINT32_MAX - p.first_tree ? Code::bad_n_estimators : Code::ok;
}

constexpr Code check_sampling(const Shape& shape, const Parameters& p) {
  const KindTraits kind = traits_of(p.kind);
  const Amount draws = p.max_samples;
  if (draws.value * (draws.rule == Amount::Rule::count ? 1 : shape.rows) > max_rows) return Code::bad_max_samples;
  const bool draws_rows = (p.bootstrap && !kind.has_stages) || p.kind == Kind::isolation;
  if (!is_all(draws) && !draws_rows) return Code::bad_max_samples;
  if (p.class_weight == ClassWeight::none) return Code::ok;
  if (p.task != Task::classify || (p.class_weight == ClassWeight::given && p.class_weights == nullptr) ||
      (p.class_weight == ClassWeight::balanced_subsample && !kind.is_forest)) {
    return Code::bad_class_weight;
  }
  return Code::ok;
}

constexpr Code check_parameters(const Shape& shape, const Parameters& p, const EnsemblePart& ensemble) {
  Code code = check_shape(shape, p);
  if (code == Code::ok) code = check_ranges(p);
  if (code == Code::ok) code = check_trees(shape, p, ensemble.fitted);
  if (code == Code::ok) code = check_sampling(shape, p);
  return code == Code::ok ? ensemble.check(shape, p) : code;
}

/// Every tree takes at least its header in a model of 4 GiB, unless early stopping ends the training in time.
constexpr Code check_tree_count(const Setup& setup, Fitted fitted) {
  if (fitted == Fitted::gradients && setup.parameters.n_iter_no_change != 0) return Code::ok;
  const u64 trees = u64{setup.parameters.n_estimators} * setup.extent.trees_per_stage;
  return trees > UINT32_MAX / sizeof(format::TreeHeader) ? Code::bad_n_estimators : Code::ok;
}

}  // namespace sapwood::detail
