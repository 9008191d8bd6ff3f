// Whether a shape and parameters describe something that can be trained.
#pragma once

#include "sapwood/data.hpp"
#include "sapwood/parameters.hpp"
#include "sapwood/status.hpp"

namespace sapwood {

/// The most rows that can be trained on, and drawn for one tree. A row's number and its count then share 32 bits.
inline constexpr std::uint32_t max_rows = 1U << 27;

namespace detail {

constexpr bool is_bagged(Kind kind) { return kind == Kind::tree || kind == Kind::forest || kind == Kind::extra_trees; }

constexpr std::uint32_t trees_per_stage(const Shape& shape, const Parameters& p) {
  return p.kind == Kind::boost && shape.outputs > 2 ? shape.outputs : 1;
}

// These are false for NaN.
constexpr bool within(double x, double least, double greatest) { return x >= least && x <= greatest; }
constexpr bool is_part(double x) { return x > 0 && x <= 1; }

inline constexpr auto huge = static_cast<double>(1e100L);

constexpr bool is_row_amount(Amount amount, double least_count) {
  return amount.rule == Amount::Rule::count ? within(amount.value, least_count, UINT32_MAX)
                                            : amount.rule == Amount::Rule::fraction && is_part(amount.value);
}

constexpr Code check_shape(const Shape& shape, const Parameters& p) {
  if (shape.rows == 0) return Code::no_rows;
  if (shape.features == 0) return Code::no_features;
  if (shape.outputs == 0) return Code::no_targets;
  if (shape.rows > max_rows || shape.validation_rows > max_rows || shape.features > format::max_features ||
      shape.outputs > format::max_outputs) {
    return Code::too_large;
  }
  if ((p.task == Task::none) != (p.kind == Kind::embedding || p.kind == Kind::isolation)) return Code::bad_task;
  if (p.task != Task::classify && shape.outputs > 1 && !is_bagged(p.kind)) return Code::several_outputs;
  return Code::ok;
}

constexpr Code check_growth(const Shape& shape, const Parameters& p) {
  const bool counts_classes = p.criterion == Impurity::gini || p.criterion == Impurity::entropy;
  if (counts_classes != (p.task == Task::classify && p.kind != Kind::boost)) return Code::bad_criterion;
  if (p.criterion == Impurity::poisson && (p.kind == Kind::boost || p.task == Task::none)) return Code::bad_criterion;
  if (p.max_depth < 1) return Code::bad_max_depth;
  if (p.max_leaf_nodes < 2) return Code::bad_max_leaf_nodes;
  if (!is_row_amount(p.min_samples_split, 2)) return Code::bad_min_samples_split;
  if (!is_row_amount(p.min_samples_leaf, 1)) return Code::bad_min_samples_leaf;
  if (p.min_samples_leaf.rule == Amount::Rule::fraction && p.min_samples_leaf.value == 1) {
    return Code::bad_min_samples_leaf;
  }
  if (!within(p.min_weight_fraction_leaf, 0, 0.5)) return Code::bad_min_weight_fraction_leaf;
  if (!within(p.min_impurity_decrease, 0, huge)) return Code::bad_min_impurity_decrease;
  const bool by_formula = p.max_features.rule == Amount::Rule::sqrt || p.max_features.rule == Amount::Rule::log2;
  if (!by_formula && !is_row_amount(p.max_features, 1)) return Code::bad_max_features;
  if (!within(p.ccp_alpha, 0, huge)) return Code::bad_ccp_alpha;
  if (p.max_bins == 1 || p.max_bins > UINT16_MAX) return Code::bad_max_bins;
  if (p.monotonic_cst != nullptr && (!is_bagged(p.kind) || shape.outputs > (p.task == Task::classify ? 2U : 1U))) {
    return Code::bad_monotonic_cst;
  }
  return Code::ok;
}

constexpr Code check_sampling(const Shape& shape, const Parameters& p) {
  const Amount draws = p.max_samples;
  const bool counted = draws.rule == Amount::Rule::count;
  if (counted ? !within(draws.value, 1, max_rows)
              : draws.rule != Amount::Rule::fraction || !(draws.value > 0) || draws.value * shape.rows > max_rows) {
    return Code::bad_max_samples;
  }
  const bool bootstraps = p.bootstrap && p.kind != Kind::boost && p.kind != Kind::adaboost;
  if ((counted || draws.value != 1) && !bootstraps && p.kind != Kind::isolation) return Code::bad_max_samples;
  if (p.class_weight == ClassWeight::none) return Code::ok;
  const bool forest = p.kind == Kind::forest || p.kind == Kind::extra_trees;
  if (p.task != Task::classify || (p.class_weight == ClassWeight::given && p.class_weights == nullptr) ||
      (p.class_weight == ClassWeight::balanced_subsample && !forest)) {
    return Code::bad_class_weight;
  }
  return Code::ok;
}

constexpr Code check_boosting(const Shape& shape, const Parameters& p) {
  if (p.kind != Kind::boost && p.l2_regularization != 0) return Code::bad_l2_regularization;
  if (p.kind != Kind::boost && p.kind != Kind::adaboost) return Code::ok;
  if (!(p.learning_rate > 0) || p.learning_rate > huge) return Code::bad_learning_rate;
  if (p.kind == Kind::adaboost)
    return p.task == Task::regress && p.loss < Loss::exponential ? Code::bad_loss : Code::ok;

  const bool two_class_loss = p.loss == Loss::exponential && shape.outputs <= 2;
  if (p.task == Task::regress ? p.loss > Loss::quantile : p.loss != Loss::log_loss && !two_class_loss) {
    return Code::bad_loss;
  }
  if (!is_part(p.subsample)) return Code::bad_subsample;
  if (!is_part(p.alpha) || p.alpha == 1) return Code::bad_alpha;
  const bool curved = p.task == Task::classify || p.loss == Loss::squared_error;
  if (!within(p.l2_regularization, 0, curved ? huge : 0)) return Code::bad_l2_regularization;
  if (!within(p.tol, 0, huge) || !is_part(p.validation_fraction) || p.validation_fraction == 1) {
    return Code::bad_early_stopping;
  }
  return Code::ok;
}

constexpr Code check_parameters(const Shape& shape, const Parameters& p) {
  const Code codes[] = {check_shape(shape, p), check_growth(shape, p), check_sampling(shape, p),
                        check_boosting(shape, p)};
  for (const Code code : codes) {
    if (code != Code::ok) return code;
  }
  if (p.n_estimators < 1 || (p.kind == Kind::tree && p.n_estimators != 1)) return Code::bad_n_estimators;
  if (p.n_estimators > UINT32_MAX - p.first_tree) return Code::bad_n_estimators;
  // Early stopping may end in time. Otherwise every tree takes at least its header.
  const bool may_stop = p.kind == Kind::boost && p.n_iter_no_change != 0;
  const std::uint64_t trees = std::uint64_t{p.n_estimators} * trees_per_stage(shape, p);
  if (!may_stop && trees > UINT32_MAX / sizeof(format::TreeHeader)) return Code::bad_n_estimators;
  if (!within(p.contamination, 0, 0.5)) return Code::bad_contamination;
  const bool votes = p.task == Task::classify && p.kind != Kind::boost;
  return p.leaf_bits > (votes ? 16 : format::max_leaf_bits) ? Code::bad_leaf_bits : Code::ok;
}

}  // namespace detail
}  // namespace sapwood
