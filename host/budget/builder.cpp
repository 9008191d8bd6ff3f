#include "host/budget/builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "host/budget/pruner.hpp"

namespace sapwood::budget {
namespace {

/// The most of all splits that go between two refits.
constexpr double pruning_step = 0.25;

/// Boosting stalls for good once all of a stage's leaves round to the same value.
std::uint32_t useful_stages(const Draft& draft) {
  const auto is_flat = [](const DraftTree& tree) {
    return std::ranges::all_of(
        tree.nodes, [&](const DraftNode& node) { return !node.is_leaf() || node.word == tree.nodes.back().word; });
  };
  const auto trees = std::find_if_not(draft.trees.rbegin(), draft.trees.rend(), is_flat).base() - draft.trees.begin();
  return (static_cast<std::uint32_t>(trees) + draft.trees_per_stage() - 1) / draft.trees_per_stage();
}

}  // namespace

Builder::Builder(const Problem& problem, const Recipe& recipe, const Sample& sample, unsigned threads)
    : problem_(problem),
      recipe_(recipe),
      sample_(sample),
      threads_(threads),
      knob_(knob_of(problem, recipe.kind)),
      most_(knob_ == Knob::stages   ? most_stages(problem, recipe.kind)
            : knob_ == Knob::leaves ? sample.rows()
                                    : 1) {}

void Builder::grow(std::uint32_t size) {
  last_fit_ = fit(sample_.data(), parameters_of(problem_, recipe_, size), fit_options(problem_, threads_));
  grown_.emplace(std::exchange(last_fit_.model, {}));
  grown_size_ = size;

  std::uint32_t most_splits = 0;
  for (const DraftTree& tree : grown_->trees) {
    most_splits = std::max(most_splits, tree.n_splits());
    const auto levels = static_cast<double>(std::bit_width(tree.n_splits()));
    work_ += (2 * recipe_.features + 22.0) * (levels * sample_.rows() + 100.0 * tree.n_splits());
  }
  const std::uint32_t reached = knob_ == Knob::stages ? useful_stages(*grown_) : most_splits;
  if (reached < size) most_ = std::max(reached, 1U);
}

Size Builder::measure(const ModelBytes& model) {
  problem_.check_running();
  work_ += 10.0 * static_cast<double>(model.size());
  return problem_.meter.estimate(model);
}

Built Builder::at(std::uint32_t size) {
  // One run of the trainer serves all numbers of stages up to its own.
  if (knob_ == Knob::stages && size > grown_size_) grow(std::min(size + size / 8, most_));
  if (knob_ != Knob::stages && size != grown_size_) grow(size);
  ModelBytes model = grown_->write(knob_ == Knob::stages ? size : UINT32_MAX);
  const Size cost = measure(model);
  return {std::move(model), cost, parameters_of(problem_, recipe_, size)};
}

std::uint32_t Builder::guess(double flash_scale) const {
  const Parameters p = parameters_of(problem_, recipe_, 1);
  const double trees_a_stage = p.kind == Kind::boost && problem_.data.n_classes > 2 ? problem_.data.n_classes : 1;
  const double leaves = std::min({std::ldexp(1.0, static_cast<int>(std::min(p.max_depth, 32U))),
                                  static_cast<double>(p.max_leaf_nodes), static_cast<double>(sample_.rows())});
  double size = flash_scale * room_for(problem_, recipe_) / trees_a_stage;
  size /= knob_ == Knob::stages ? leaves : p.n_estimators;
  if (const std::uint64_t limit = problem_.meter.budget().max_instructions; limit != 0 && knob_ == Knob::stages) {
    size = std::min(size, static_cast<double>(limit) / (12.0 * std::bit_width(p.max_leaf_nodes) * trees_a_stage));
  }
  return static_cast<std::uint32_t>(std::clamp(size, 1.0, static_cast<double>(most_)));
}

std::uint32_t Builder::largest(double flash_scale) {
  const double enough = flash_scale > 1 ? 0.85 : 0.99;
  std::uint32_t fits = 0;
  std::uint32_t too_large = UINT32_MAX;
  for (std::uint32_t size = guess(flash_scale), tries = 1;; ++tries) {
    const double load = problem_.meter.load(at(size).size, flash_scale);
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
  return problem_.meter.load(built.size) <= 1 ? std::optional(std::move(built)) : std::nullopt;
}

std::optional<Built> Builder::pruned() {
  if (!is_pruned(problem_, recipe_)) return std::nullopt;
  Built built = at(std::max(largest(recipe_.overgrowth), 1U));
  Draft draft(built.model);
  if (!Pruner::can_hold(draft, sample_.rows())) return std::nullopt;
  const bool boosts = recipe_.kind == Kind::boost;
  const unsigned width = problem_.is_fixed("leaf_bits") ? 0 : recipe_.width;
  const std::unique_ptr<Objective> objective = boosts
                                                   ? score_objective(draft, sample_.targets(), recipe_.restraint, width)
                                                   : vote_objective(draft, sample_.targets(), recipe_.restraint);
  Pruner pruner(draft, sample_.data().features, *objective, knob_ == Knob::stages);
  for (;;) {
    pruner.refit();
    const double per_row = boosts ? 5 : 8 + problem_.data.n_classes / 2.0;
    work_ += per_row * sample_.rows() * static_cast<double>(draft.trees.size());
    built.model = draft.write();
    built.size = measure(built.model);
    const double load = problem_.meter.load(built.size);
    if (load <= 1) return built;
    if (!pruner.prune(std::min(1.002 - 1 / load, pruning_step))) return std::nullopt;
  }
}

}  // namespace sapwood::budget
