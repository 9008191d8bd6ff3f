// Works out, before any training and at compile time if you like, how much memory it takes.
#pragma once

#include "sapwood/detail/parts.hpp"
#include "sapwood/detail/ranked_layout.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

/// What training may use. None of it changes the model.
struct Resources {
  /// The plan leaves out the strategies that need a larger workspace than this, and a constexpr plan their code too.
  std::size_t max_workspace_bytes = SIZE_MAX;
  /// The threads that share each tree's work, through TrainOptions::workers.
  std::uint32_t threads = 1;
  /// Whether the ranks lie outside the workspace, in TrainOptions::ranks.
  bool shared_ranks = false;
  Strategy strategy = Strategy::automatic;
  /// Whether training may be given Buffers::statistics. A constexpr plan without them links less code.
  bool statistics = true;
};

struct Plan {
  /// Unless it is ok, the sizes are 0.
  Status status;
  /// The least workspace that works.
  std::size_t min_workspace_bytes = 0;
  /// The workspace beyond which nothing gets faster, within Resources::max_workspace_bytes.
  std::size_t fast_workspace_bytes = 0;
  /// The largest that the model can get, and one tree of it. Most come out far smaller.
  std::size_t max_model_bytes = 0;
  std::size_t max_tree_bytes = 0;
  /// The same, for the optional node statistics.
  std::size_t max_statistics_bytes = 0;
  std::size_t max_tree_statistics_bytes = 0;
  /// The memory of a Ranks object; 0 if the plan uses none.
  std::size_t ranks_bytes = 0;

  /// Data may have fewer rows than this, and lack the weights or categories.
  Shape shape;
  Parameters parameters;
  Resources resources;

  // For the runtime alone.
  detail::Extent extent;
  detail::Parts parts;
  detail::Layout layout;
  detail::ScanLayout least;
  detail::ScanLayout roomy;
  detail::RankedLayout ranked;
};

namespace detail {

/// A model's sizes are 32-bit numbers, so none is larger than that.
constexpr std::size_t model_size(std::uint64_t fixed, std::uint64_t trees, std::uint64_t bytes_each) {
  constexpr std::uint64_t most = UINT32_MAX - 3;
  return static_cast<std::size_t>(bytes_each > (most - fixed) / trees ? most : fixed + trees * bytes_each);
}

constexpr void plan_model(Plan& plan) {
  const std::uint64_t trees =
      std::uint64_t{plan.parameters.n_estimators} * trees_per_stage(plan.shape, plan.parameters);
  const std::uint64_t head = sizeof(format::Preamble) + sizeof(format::Header) +
                             std::uint64_t{plan.shape.outputs} * (plan.parameters.task == Task::regress ? 12 : 4);
  const std::uint64_t tree = max_tree_bytes(plan.shape, plan.parameters, plan.extent);
  const std::uint64_t statistics = statistics_bytes(2 * plan.extent.leaves - 1);
  plan.max_model_bytes = model_size(head, trees, tree);
  plan.max_tree_bytes = model_size(0, 1, tree);
  plan.max_statistics_bytes = model_size(0, trees, statistics);
  plan.max_tree_statistics_bytes = model_size(0, 1, statistics);
}

constexpr RankedLayout plan_ranked(const Plan& plan, bool extras) {
  return lay_out_ranked(plan.layout, plan.shape, plan.parameters, plan.extent, plan.resources.strategy,
                        greater<std::uint32_t>(plan.resources.threads, 1), plan.resources.shared_ranks, extras);
}

/// Fills in a plan that holds its shape, parameters and resources, but for its parts.
constexpr void work_out(Plan& p, bool may_rank) {
  const Shape& shape = p.shape;
  const Parameters& parameters = p.parameters;
  const Resources& resources = p.resources;
  p.status = check_parameters(shape, parameters);
  if (p.status.ok() && parameters.max_bins != 0 && !may_rank) p.status = Code::bad_max_bins;
  if (!p.status.ok()) return;

  p.extent = extent_of(shape, parameters);
  p.layout = lay_out(shape, parameters, p.extent);
  p.least = lay_out_in_place(p.layout, shape, parameters, p.extent, false);
  p.roomy = lay_out_in_place(p.layout, shape, parameters, p.extent, true);

  // The cap covers the ranks, wherever they lie.
  const auto fits = [&](const RankedLayout& at) {
    return at.end + (resources.shared_ranks ? at.ranks.end : 0) <= resources.max_workspace_bytes;
  };
  const RankedLayout basic = plan_ranked(p, false);
  const RankedLayout full = plan_ranked(p, true);
  p.ranked = fits(full) ? full : basic;
  // Bins are ranks, so they cannot do without. Kinds with no target look at too few values for ranking to pay.
  const bool binned = parameters.max_bins != 0;
  const bool ranked = binned || (may_rank && fits(p.ranked) && parameters.task != Task::none);
  const std::uint64_t least = binned ? p.ranked.end : p.least.end;
  const std::uint64_t fast = ranked ? p.ranked.end : p.roomy.end <= resources.max_workspace_bytes ? p.roomy.end : least;
  if (fast > SIZE_MAX || (ranked && p.ranked.ranks.end > SIZE_MAX)) {
    p.status = Code::too_large;
    return;
  }
  p.min_workspace_bytes = static_cast<std::size_t>(least);
  p.fast_workspace_bytes = static_cast<std::size_t>(fast);
  p.ranks_bytes = ranked ? static_cast<std::size_t>(p.ranked.ranks.end) : 0;
  plan_model(p);
}

}  // namespace detail

constexpr Plan plan(const Shape& shape, const Parameters& parameters, const Resources& resources = {}) {
  Plan p;
  p.shape = shape;
  p.parameters = parameters;
  p.resources = resources;
  detail::work_out(p, true);
  if (!p.status.ok()) return p;
  p.parts = detail::tree_parts_of(parameters)(shape, parameters, resources.statistics, p.ranks_bytes != 0);
  p.parts.ensemble = detail::ensemble_of(parameters.kind, parameters.task);
  if (p.ranks_bytes != 0) p.parts.ranked = &detail::ranked_part;
  return p;
}

/// A plan for firmware: no statistics, and the least workspace unless more is offered.
constexpr Plan device_plan(const Shape& shape, const Parameters& parameters, std::size_t max_workspace_bytes = 0) {
  Resources resources{max_workspace_bytes};
  resources.statistics = false;
  return plan(shape, parameters, resources);
}

}  // namespace sapwood
