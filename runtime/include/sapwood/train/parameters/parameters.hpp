// What to train. Names and defaults are scikit-learn's; start from defaults().
#pragma once

#include "sapwood/model/kinds.hpp"
#include "sapwood/train/parameters/criterion_list.h"
#include "sapwood/train/parameters/loss_list.h"
#include "sapwood/train/parameters/parameter_list.h"
#include "sapwood/train/parameters/resources.hpp"

namespace sapwood {

#define SAPWOOD_ENUMERATOR(name, ...) name,
enum class Impurity : std::uint8_t { SAPWOOD_CRITERIA(SAPWOOD_ENUMERATOR) };
enum class Loss : std::uint8_t { SAPWOOD_LOSSES(SAPWOOD_ENUMERATOR) };
#undef SAPWOOD_ENUMERATOR
enum class Splitter : std::uint8_t { best, random };
enum class Voting : std::uint8_t { soft, hard };
enum class ClassWeight : std::uint8_t { none, given, balanced, balanced_subsample };

/// What a criterion is computed from.
enum class Basis : std::uint8_t {
  class_weights,
  sums,            // of the targets and their weights
  sums_of_counts,  // the same, of targets that are at least 0 and are measured from 0
  order_statistics,
};

struct CriterionTraits {
  Impurity value;
  const char* name;
  Basis basis;
};

/// Counts are values of at least 0, and not all 0.
enum class LossTargets : std::uint8_t { none, values, counts, classes, two_classes };
/// What a boosted leaf makes of its rows' residuals.
enum class LeafRule : std::uint8_t { mean, quantile, newton };

struct LossTraits {
  Loss value;
  const char* name;
  /// What gradient boosting can fit with it.
  LossTargets targets;
  LeafRule leaves;

  [[nodiscard]] constexpr bool is_for_classes() const {
    return targets == LossTargets::classes || targets == LossTargets::two_classes;
  }
};

#define SAPWOOD_CRITERION(name, c_name, basis) {Impurity::name, #name, Basis::basis},
#define SAPWOOD_LOSS(name, c_name, targets, leaves) {Loss::name, #name, LossTargets::targets, LeafRule::leaves},
inline constexpr CriterionTraits criterion_traits[] = {SAPWOOD_CRITERIA(SAPWOOD_CRITERION)};
inline constexpr LossTraits loss_traits[] = {SAPWOOD_LOSSES(SAPWOOD_LOSS)};
#undef SAPWOOD_CRITERION
#undef SAPWOOD_LOSS

// Each enum and its traits come from one list.
constexpr const CriterionTraits& traits_of(Impurity criterion) { return criterion_traits[static_cast<int>(criterion)]; }
constexpr const LossTraits& traits_of(Loss loss) { return loss_traits[static_cast<int>(loss)]; }

inline constexpr std::uint32_t unlimited = UINT32_MAX;

/// A number of rows or features: as it is, or as a function of how many there are.
struct Amount {
  enum class Rule : std::uint8_t { count, fraction, sqrt, log2 };

  Rule rule = Rule::fraction;
  double value = 1;

  static constexpr Amount count(std::uint32_t n) { return {Rule::count, static_cast<double>(n)}; }
  static constexpr Amount fraction(double part) { return {Rule::fraction, part}; }
  static constexpr Amount all() { return {}; }
  static constexpr Amount sqrt() { return {Rule::sqrt, 0}; }
  static constexpr Amount log2() { return {Rule::log2, 0}; }
};

/// parameter_list.h has the fields, with their defaults and meanings.
struct Parameters {
  using Count = std::uint32_t;
  using Seed = std::uint64_t;
  using Real = double;
  using Switch = bool;
  /// Null, or -1, 0 or 1 for each feature.
  using Directions = const std::int8_t*;

  Kind kind = Kind::forest;
#define SAPWOOD_FIELD(type, name, initial, ...) type name = initial;
  SAPWOOD_PARAMETERS(SAPWOOD_FIELD)
#undef SAPWOOD_FIELD
  Task task = Task::classify;
  /// A weight for each class, with ClassWeight::given.
  const double* class_weights = nullptr;
};

/// scikit-learn's defaults. `task` is ignored for the kinds that take no target.
constexpr Parameters defaults(Kind kind, Task task = Task::classify) {
  Parameters p;
  p.kind = kind;
  p.task = traits_of(kind).takes_target ? task : Task::none;
  const bool classify = p.task == Task::classify;
  p.criterion = classify && kind != Kind::boost ? Impurity::gini : Impurity::squared_error;
  p.loss = classify ? Loss::log_loss : Loss::squared_error;
  p.bootstrap = kind == Kind::forest;
  if (classify && (kind == Kind::forest || kind == Kind::extra_trees)) p.max_features = Amount::sqrt();
  if (kind == Kind::extra_trees || p.task == Task::none) p.splitter = Splitter::random;
  if (kind == Kind::embedding) p.max_features = Amount::count(1);
  if (kind == Kind::tree) p.n_estimators = 1;
  if (kind == Kind::boost) p.max_depth = 3;
  if (kind == Kind::embedding) p.max_depth = 5;
  if (kind == Kind::isolation) p.max_samples = Amount::count(256);
  if (kind == Kind::adaboost) {
    p.n_estimators = 50;
    p.max_depth = classify ? 1 : 3;
    p.loss = Loss::linear;
    p.learning_rate = 1;
  }
  return p;
}

}  // namespace sapwood
