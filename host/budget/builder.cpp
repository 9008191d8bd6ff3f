#include "host/budget/builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "host/budget/class_weights.hpp"
#include "host/budget/pruner.hpp"

namespace sapwood::budget {
namespace {

/// The most of all splits that go between two refits.
constexpr double pruning_step = 0.25;

/// How often a model's splits are refitted, if at all.
constexpr unsigned split_passes = 2;

/// Boosting stalls for good once all of a stage's leaves round to the same value.
std::uint32_t useful_stages(const Ensemble& ensemble) {
  const auto is_flat = [](const EditableTree& tree) {
    return std::ranges::all_of(tree.nodes, [&](const EditableTree::Node& node) {
      return !node.is_leaf() || node.leaf == tree.nodes.back().leaf;
    });
  };
  const auto trees =
      std::find_if_not(ensemble.trees.rbegin(), ensemble.trees.rend(), is_flat).base() - ensemble.trees.begin();
  return (static_cast<std::uint32_t>(trees) + ensemble.trees_per_stage() - 1) / ensemble.trees_per_stage();
}

/// About the nanoseconds that growing a tree takes, where `features` are tried in each node.
double work_of_tree(const Parameters& parameters, const Dataset& data, double features, std::uint32_t splits) {
  const double visits = static_cast<double>(std::bit_width(splits)) * data.features.rows;
  const double work = (2 * features + 22) * (visits + 100.0 * splits);
  if (data.n_classes <= many_classes || parameters.kind == Kind::boost) return work;
  const double cuts_a_node = parameters.kind == Kind::extra_trees ? 1
                             : parameters.max_bins != 0           ? parameters.max_bins
                                                                  : data.features.rows;
  const double a_class = parameters.criterion == Impurity::gini ? 0.35 : 0.7;
  return work + a_class * data.n_classes * features * std::min(visits, cuts_a_node * splits);
}

}  // namespace

Builder::Builder(const Problem& problem, const Configuration& configuration, const Sample& sample, unsigned threads)
    : problem_(problem),
      configuration_(configuration),
      sample_(sample),
      threads_(threads),
      size_parameter_(size_parameter_of(problem, configuration.kind)),
      most_(size_parameter_ == SizeParameter::stages   ? most_stages(problem, configuration)
            : size_parameter_ == SizeParameter::leaves ? sample.rows()
                                                       : 1) {}

void Builder::grow(std::uint32_t size) {
  const OwnedParameters parameters = parameters_of(problem_, configuration_, size);
  FitOptions options = fit_options(problem_, threads_);
  // Only a model of all rows can become the final one.
  options.statistics = sample_.rows() == problem_.data.features.rows;
  last_fit_ = sample_.windows() != nullptr ? sample_.windows()->fit(configuration_.feature_eighths, parameters, options)
                                           : fit(sample_.data(), parameters, options);
  grown_.emplace(std::exchange(last_fit_.model, {}));
  grown_size_ = size;
  // The models are then stored left first, whichever way the trainer grew them.
  for (EditableTree& tree : grown_->trees) tree.compact();

  std::uint32_t most_splits = 0;
  for (const EditableTree& tree : grown_->trees) {
    most_splits = std::max(most_splits, tree.n_splits());
    work_ += work_of_tree(parameters, sample_.data(), configuration_.features, tree.n_splits());
  }
  const std::uint32_t reached = size_parameter_ == SizeParameter::stages ? useful_stages(*grown_) : most_splits;
  if (reached < size) most_ = std::max(reached, 1U);
}

Size Builder::measure(const ModelBytes& model) {
  problem_.check_running();
  work_ += 10.0 * static_cast<double>(model.size());
  return problem_.cost_model.estimate(problem_.shipped(model));
}

Built Builder::at(std::uint32_t size) {
  // One run of the trainer serves all numbers of stages up to its own.
  if (size_parameter_ == SizeParameter::stages && size > grown_size_) grow(std::min(size + size / 8, most_));
  if (size_parameter_ != SizeParameter::stages && size != grown_size_) grow(size);
  ModelBytes model = grown_->write(size_parameter_ == SizeParameter::stages ? size : UINT32_MAX);
  const Size cost = measure(model);
  return {std::move(model), cost, parameters_of(problem_, configuration_, size)};
}

std::uint32_t Builder::guess(double flash_scale) const {
  const Parameters p = parameters_of(problem_, configuration_, 1);
  const double trees_a_stage = p.kind == Kind::boost && problem_.data.n_classes > 2 ? problem_.data.n_classes : 1;
  const double leaves = std::min({std::ldexp(1.0, static_cast<int>(std::min(p.max_depth, 32U))),
                                  static_cast<double>(p.max_leaf_nodes), static_cast<double>(sample_.rows())});
  double size = flash_scale * room_for(problem_, configuration_) / trees_a_stage;
  size /= size_parameter_ == SizeParameter::stages ? leaves : p.n_estimators;
  if (const std::uint64_t limit = problem_.budget().max_instructions;
      limit != 0 && size_parameter_ == SizeParameter::stages) {
    size = std::min(size, static_cast<double>(limit) / (12.0 * std::bit_width(p.max_leaf_nodes) * trees_a_stage));
  }
  return static_cast<std::uint32_t>(std::clamp(size, 1.0, static_cast<double>(most_)));
}

std::uint32_t Builder::largest(double flash_scale) {
  const double enough = flash_scale > 1 ? 0.85 : 0.99;
  std::uint32_t fits = 0;
  std::uint32_t too_large = UINT32_MAX;
  for (std::uint32_t size = guess(flash_scale), tries = 1;; ++tries) {
    const double load = problem_.cost_model.load(at(size).size, flash_scale);
    (load <= 1 ? fits : too_large) = std::min(size, most_);
    const std::uint32_t last = std::min(too_large - 1, most_);
    if ((load <= 1 && load >= enough) || fits + fits / 200 >= last) return std::min(fits, last);
    // Bytes rise about in proportion to the size. Instructions may not, and then bisection takes over.
    const double next = tries < 4 ? size * (1 + enough) / 2 / load : (fits + std::min(last + 1.0, 3.0 * size)) / 2;
    size = static_cast<std::uint32_t>(std::clamp(next, fits + 1.0, static_cast<double>(last)));
  }
}

Built Builder::smallest() { return at(1); }

std::optional<Built> Builder::plain(unsigned halvings) {
  if (!plain_size_) plain_size_ = largest(1);
  if (*plain_size_ >> halvings == 0) return std::nullopt;
  Built built = at(*plain_size_ >> halvings);
  return problem_.cost_model.load(built.size) <= 1 ? std::optional(std::move(built)) : std::nullopt;
}

bool Builder::shrink(Pruner& pruner, const Ensemble& ensemble, Built& built) {
  const double per_row = configuration_.kind == Kind::boost ? 5 : 8 + problem_.data.n_classes / 2.0;
  for (;;) {
    pruner.refit();
    work_ += per_row * sample_.rows() * static_cast<double>(ensemble.trees.size());
    built.model = ensemble.write();
    built.size = measure(built.model);
    const double load = problem_.cost_model.load(built.size);
    if (load <= 1) return true;
    if (!pruner.prune(std::min(1.002 - 1 / load, pruning_step))) return false;
  }
}

std::optional<Built> Builder::pruned() {
  if (!is_pruned(problem_, configuration_)) return std::nullopt;
  Built built = at(std::max(largest(configuration_.size_before_pruning), 1U));
  Ensemble ensemble(built.model);
  if (!Pruner::can_hold(ensemble, sample_.rows())) return std::nullopt;
  const Dataset& data = sample_.data();
  const Targets targets{sample_.targets().values,
                        with_mean_one(importance_of(data, class_weights_of(data, built.parameters)))};
  const bool drops_trees = size_parameter_ == SizeParameter::stages;
  if (configuration_.kind == Kind::boost) {
    const unsigned width = problem_.is_fixed("leaf_bits") ? 0 : configuration_.leaf_width;
    const auto objective = score_objective(ensemble, targets, configuration_.regularisation, width);
    Pruner pruner(ensemble, data.features, *objective, drops_trees);
    return shrink(pruner, ensemble, built) ? std::optional(std::move(built)) : std::nullopt;
  }
  // AdaBoost's trees differ more than a forest's, so each vote says more.
  VoteObjective objective(ensemble, targets,
                          configuration_.regularisation * (configuration_.kind == Kind::adaboost ? 0.5 : 1));
  Pruner pruner(ensemble, data.features, objective, drops_trees);
  if (!shrink(pruner, ensemble, built)) return std::nullopt;
  if (!has_refitted_splits(problem_, configuration_)) return built;
  if (!SplitRefitter::is_affordable(ensemble, sample_.rows())) return std::nullopt;
  SplitRefitter refitter(ensemble, data.features, objective);
  for (unsigned pass = 0; pass < split_passes; ++pass) {
    pruner.refit_splits(refitter, targets);
    if (!shrink(pruner, ensemble, built)) return std::nullopt;
  }
  work_ += refitter.work();
  return built;
}

}  // namespace sapwood::budget
