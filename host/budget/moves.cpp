#include "host/budget/moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/math.hpp"
#include "host/budget/class_weights.hpp"
#include "host/core/error.hpp"
#include "host/model/evaluate.hpp"
#include "sapwood/plan.hpp"

namespace sapwood::budget {
namespace {

std::uint32_t whole(double value, double least, double most) {
  return static_cast<std::uint32_t>(std::max(std::min(value, most), least));
}

/// Boosting stalls where a leaf's step is coarse beside the error that is left, so a quick fit estimates that error.
std::uint32_t regression_width(const Problem& problem) {
  const Dataset& data = problem.data;
  if (data.targets.columns != 1) return 8;
  Parameters pilot = defaults(Kind::boost, Task::regress);
  pilot.n_estimators = 20;
  pilot.learning_rate = 0.4;
  pilot.max_depth = unlimited;
  pilot.max_leaf_nodes = whole(data.features.rows / 200.0, 4, 24);
  const ModelBytes model = fit(data, pilot, fit_options(problem, 1)).model;
  const double error = evaluate(open_model(model), data, {{}, 1}).rmse;
  auto least = data.targets.at<double>(0);
  double greatest = least;
  for (std::uint32_t row = 0; row < data.targets.rows; ++row) {
    least = std::min(least, data.targets.at<double>(row));
    greatest = std::max(greatest, data.targets.at<double>(row));
  }
  return whole(error > 0 ? detail::exponent_of((greatest - least) / error) + 3 : 8, 4, 14);
}

/// With many classes, few bins make trees many times quicker to grow, and their shared thresholds take less flash. But
/// classes that lie side by side along a feature need fine cuts. So these are the fewest bins that cost one tree
/// little.
std::uint32_t first_bins(const Problem& problem, const Validation::Fold& fold) {
  if (problem.data.n_classes <= many_classes || problem.is_fixed("max_bins")) return 0;
  const auto accuracy_with = [&](std::uint32_t bins) {
    Parameters pilot = defaults(Kind::tree, Task::classify);
    pilot.criterion = Impurity::entropy;
    pilot.max_leaf_nodes = 2 * problem.data.n_classes;
    pilot.max_bins = bins;
    const ModelBytes model = fit(fold.training.data(), pilot, fit_options(problem, 1)).model;
    return evaluate(open_model(model), fold.held_out.data(), {{}, 1}).accuracy;
  };
  const double exact = accuracy_with(0);
  for (const std::uint32_t bins : {16U, 64U}) {
    if (accuracy_with(bins) >= exact - 0.05) return bins;
  }
  return 0;
}

/// Whether the search chooses class weights: the metric counts rare classes for more, and some class is rare.
bool weighs_classes(const Problem& problem) {
  const std::optional<Metric> metric = problem.options.metric;
  if ((metric != Metric::balanced_accuracy && metric != Metric::f1) || problem.is_fixed("class_weight")) return false;
  const std::vector<double> weights = balanced_weights(problem.data);
  return std::ranges::max(weights) > 1.5 * std::ranges::min(weights);
}

Status status_of(const Problem& problem, const Configuration& configuration) {
  return plan(shape_of(problem.data), parameters_of(problem, configuration, 1)).status;
}

/// These seldom win, and are slow. They are tried only where the user's options leave nothing else.
bool is_reserve(const Problem& problem, Kind kind) {
  return problem.task() == Task::regress ? kind == Kind::adaboost : kind == Kind::boost && problem.data.n_classes > 10;
}

/// Splits the budget into trees and leaves: both grow with its square root.
void shape(const Problem& problem, Configuration& configuration) {
  const double rows = problem.data.features.rows;
  const bool boosts = configuration.kind == Kind::boost;
  const double sums = boosts && problem.data.n_classes > 2 ? problem.data.n_classes : 1;
  const double splits = room_for(problem, configuration) / sums;
  const double root = std::sqrt(splits);
  const double stages_cap = most_stages(problem, configuration);
  double stages = std::min(root * (boosts ? 2.3 : configuration.kind == Kind::adaboost ? 0.5 : 0.25), stages_cap);
  const double adaboost_leaves = std::max(rows / 36, std::min<double>(problem.data.n_classes, rows / 2));
  const double most_leaves = boosts ? rows / 150 : configuration.kind == Kind::adaboost ? adaboost_leaves : rows / 2;
  configuration.leaves = whole(splits / stages, 4, most_leaves);
  stages = std::min(splits / configuration.leaves, stages_cap);
  if (const auto limit = static_cast<double>(problem.budget().max_instructions); limit != 0) {
    stages = std::min(stages, limit / sums / (20.0 * (std::bit_width(configuration.leaves) + 2)));
    configuration.leaves = whole(splits / std::max(stages, 1.0), 4, std::min(rows / 8, 4.0 * configuration.leaves));
  }
  if (problem.is_fixed("n_estimators")) stages = parameters_of(problem, configuration, 1).n_estimators;
  if (boosts) configuration.learning_rate_halvings = whole(detail::exponent_of(stages / 12), stages > 4 ? 1 : 0, 5);
  // Few trees must each be good; many gain from differing.
  const double features = problem.data.features.columns;
  const double few = boosts || problem.task() == Task::regress ? features / 2 : 1.5 * std::sqrt(features);
  if (stages * sums > 8 && configuration.kind != Kind::tree)
    configuration.features = whole(std::ceil(few), 1, features);
  // Votes gain from pruning for as long as a tree has far fewer leaves than the rows could fill.
  const double tight = boosts ? 0 : rows * std::min(problem.data.n_classes / 5.0, 4.0);
  configuration.size_before_pruning = problem.task() == Task::regress || splits < tight ? 2 : 1;
  // Windows are near copies of each other, so many small trees that are pruned hard do best on new recordings.
  if (problem.windows == nullptr || boosts) return;
  configuration.size_before_pruning = 4;
  if (configuration.kind == Kind::extra_trees) configuration.leaves = whole(2 * root, 4, most_leaves);
}

/// At its full rate, AdaBoost soon has most of the weight on a few rows. Its trees then do little for the others.
void temper_adaboost(Configuration& configuration) {
  configuration.learning_rate_halvings = 1;
  configuration.entropy = false;
}

template <int Fifths>
void scale_leaves(const Problem& problem, Configuration& configuration) {
  configuration.leaves = whole(configuration.leaves * Fifths / 5.0, 2, problem.data.features.rows);
}

template <int Quarters>
void scale_features(const Problem& problem, Configuration& configuration) {
  configuration.features = whole(configuration.features * Quarters / 4.0, 1, problem.data.features.columns);
}

template <std::uint32_t Configuration::*Field, int Step, int Least, int Most>
void step(const Problem& /*problem*/, Configuration& configuration) {
  configuration.*Field = whole(static_cast<double>(configuration.*Field) + Step, Least, Most);
}

template <bool Configuration::*Field>
void flip(const Problem& /*problem*/, Configuration& configuration) {
  configuration.*Field = !(configuration.*Field);
}

template <int Sixteenths>
void scale_regularisation(const Problem& /*problem*/, Configuration& configuration) {
  configuration.regularisation *= Sixteenths / 16.0;
}

/// Pruning is never turned off, since a configuration's plain models are scored in any case.
void prune_from_larger(const Problem& /*problem*/, Configuration& configuration) {
  configuration.size_before_pruning = std::min(2 * configuration.size_before_pruning, 4U);
}

void fewer_window_features(const Problem& /*problem*/, Configuration& configuration) {
  configuration.feature_eighths = std::max(3 * configuration.feature_eighths / 4, 1U);
}

template <int Step>
void step_balance(const Problem& problem, Configuration& configuration) {
  if (weighs_classes(problem)) step<&Configuration::balance, Step, 0, 4>(problem, configuration);
}

template <int Halves>
void scale_bins(const Problem& /*problem*/, Configuration& configuration) {
  if (configuration.bins != 0) configuration.bins = whole(configuration.bins * Halves / 2.0, 4, 128);
}

constexpr Move known_moves[] = {step_balance<-1>,
                                step_balance<1>,
                                fewer_window_features,
                                scale_leaves<2>,
                                scale_leaves<10>,
                                prune_from_larger,
                                scale_features<8>,
                                scale_features<2>,
                                scale_bins<1>,
                                scale_bins<4>,
                                step<&Configuration::extra_depth, -1, 0, 8>,
                                step<&Configuration::extra_depth, 2, 0, 8>,
                                step<&Configuration::learning_rate_halvings, 1, 0, 6>,
                                step<&Configuration::learning_rate_halvings, -1, 0, 6>,
                                step<&Configuration::leaf_width, -1, 2, 16>,
                                step<&Configuration::leaf_width, 2, 2, 16>,
                                scale_regularisation<64>,
                                scale_regularisation<4>,
                                flip<&Configuration::entropy>,
                                flip<&Configuration::soft>,
                                flip<&Configuration::bootstrap>};

}  // namespace

std::vector<Configuration> least_configurations(const Problem& problem) {
  const std::uint32_t width = problem.task() == Task::regress ? regression_width(problem) : 6;
  std::vector<Configuration> configurations;
  std::vector<Configuration> reserves;
  Status refusal;
  for (const Kind kind : allowed_kinds(problem.options, problem.task())) {
    const Configuration configuration{.kind = kind,
                                      .features = problem.data.features.columns,
                                      .bootstrap = kind == Kind::forest,
                                      .leaf_width = width};
    const Status status = status_of(problem, configuration);
    if (status.ok()) (is_reserve(problem, kind) ? reserves : configurations).push_back(configuration);
    if (!status.ok()) refusal = status;
  }
  if (configurations.empty() && reserves.empty()) throw Error(describe(refusal.code));
  return configurations.empty() ? reserves : configurations;
}

std::vector<Configuration> first_configurations(const Problem& problem, const Validation& validation,
                                                const std::vector<Configuration>& least) {
  const std::optional<Metric> metric = problem.options.metric;
  const std::uint32_t bins = first_bins(problem, validation.folds()[0]);
  std::vector<Configuration> configurations;
  for (Configuration configuration : least) {
    configuration.feature_eighths = 8;
    configuration.bins = bins;
    // F1 pays for false alarms too, so it gains less from weighing a rare class up.
    if (weighs_classes(problem)) configuration.balance = metric == Metric::f1 ? 1 : 4;
    // One tree's hard vote has no grades, which these all need.
    const bool needs_grades = metric == Metric::log_loss || problem.options.alarms || problem.budget().confidence;
    configuration.soft = needs_grades && configuration.kind == Kind::tree;
    if (configuration.kind == Kind::adaboost && problem.task() == Task::classify) temper_adaboost(configuration);
    // Averaging rivals boosting only with room for many deep trees, but extra trees carry over well to new recordings.
    const bool is_robust = problem.windows != nullptr && configuration.kind == Kind::extra_trees;
    const bool outclassed = !is_robust && traits_of(configuration.kind).is_forest &&
                            !traits_of(least[0].kind).is_forest &&
                            room_for(problem, configuration) < 5.0 * problem.data.features.rows;
    shape(problem, configuration);
    if (!outclassed) configurations.push_back(configuration);
    // Squared error has its turn as well, since only its models can be pruned.
    if (metric == Metric::mae && configuration.kind == Kind::boost && !problem.is_fixed("loss")) {
      configuration.absolute = true;
      if (status_of(problem, configuration).ok()) configurations.push_back(configuration);
    }
  }
  return configurations;
}

std::span<const Move> all_moves() { return known_moves; }

}  // namespace sapwood::budget
