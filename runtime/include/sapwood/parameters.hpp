// What to train. Names and defaults are scikit-learn's; start from defaults().
#pragma once

#include "sapwood/format.hpp"

namespace sapwood {

enum class Impurity : std::uint8_t { gini, entropy, squared_error, poisson };
enum class Splitter : std::uint8_t { best, random };
enum class Voting : std::uint8_t { soft, hard };
enum class ClassWeight : std::uint8_t { none, given, balanced, balanced_subsample };

/// Boosting takes the first six. AdaBoost regression takes exponential, linear and square.
enum class Loss : std::uint8_t {
  squared_error,
  absolute_error,
  huber,
  quantile,
  log_loss,
  exponential,
  linear,
  square
};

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

/// No two enums share 8 bytes, since GCC 7 crashes on a constant condition that compares both.
struct Parameters {
  Kind kind = Kind::forest;
  std::uint32_t n_estimators = 100;
  std::uint64_t seed = 0;
  Task task = Task::classify;
  /// The number of a forest's first tree, to train a forest in parts.
  std::uint32_t first_tree = 0;

  // How a tree grows.
  Impurity criterion = Impurity::gini;
  std::uint32_t max_depth = unlimited;
  /// Any limit makes growth best-first.
  std::uint32_t max_leaf_nodes = unlimited;
  Splitter splitter = Splitter::best;
  Amount min_samples_split = Amount::count(2);
  Amount min_samples_leaf = Amount::count(1);
  double min_weight_fraction_leaf = 0;
  double min_impurity_decrease = 0;
  Amount max_features = Amount::all();
  double ccp_alpha = 0;
  /// Null, or -1, 0 or 1 for each feature. Trees and forests, with one output or two classes.
  const std::int8_t* monotonic_cst = nullptr;
  /// Cuts only between at most this many groups of each numeric feature's values. 0 considers every cut.
  std::uint32_t max_bins = 0;

  // Which rows a tree sees, and their weights.
  bool bootstrap = false;
  Amount max_samples = Amount::all();
  ClassWeight class_weight = ClassWeight::none;
  /// A weight for each class, with ClassWeight::given.
  const double* class_weights = nullptr;

  // Boosting and AdaBoost. Written as quotients, the defaults stay doubles under -fsingle-precision-constant.
  Loss loss = Loss::log_loss;
  double learning_rate = 1 / double{10};
  double subsample = 1;
  double alpha = 9 / double{10};
  /// Whether a boosted classifier's cuts are scored with the loss's curvature, as in LightGBM and XGBoost.
  bool second_order = false;
  /// Added to the curvature of every leaf, in its value and in the gains. It implies second_order.
  double l2_regularization = 0;
  /// 0 turns early stopping off.
  std::uint32_t n_iter_no_change = 0;
  double validation_fraction = 1 / double{10};
  double tol = 1 / double{10000};

  /// Isolation forests: the part of the training rows to call outliers. With 0, outliers score over 0.5.
  double contamination = 0;

  // What a leaf keeps.
  Voting voting = Voting::soft;
  /// The bits of a class probability (at most 16); the fraction bits of a class score, a path length or an AdaBoost
  /// weight; or the bits that a regression leaf spends on the targets' range. 0 means 16, or float32 for regression.
  std::uint32_t leaf_bits = 0;
};

/// scikit-learn's defaults. `task` is ignored for the kinds that take no target.
constexpr Parameters defaults(Kind kind, Task task = Task::classify) {
  Parameters p;
  p.kind = kind;
  p.task = kind == Kind::embedding || kind == Kind::isolation ? Task::none : task;
  const bool classify = p.task == Task::classify;
  p.criterion = classify && kind != Kind::boost ? Impurity::gini : Impurity::squared_error;
  p.loss = classify ? Loss::log_loss : Loss::squared_error;
  p.bootstrap = kind == Kind::forest;
  if (classify && (kind == Kind::forest || kind == Kind::extra_trees)) p.max_features = Amount::sqrt();
  if (kind == Kind::extra_trees || p.task == Task::none) p.splitter = Splitter::random;
  if (p.task == Task::none) p.max_features = Amount::count(1);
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
