// Works out, before any training and at compile time if you like, how much memory it takes.
#pragma once

#include "sapwood/train/check_parameters.hpp"
#include "sapwood/train/session.hpp"

namespace sapwood {

/// Its `status`, `shape`, `parameters` and `resources` are those of its base.
struct Plan : detail::Setup {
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

  // For the runtime alone.
  std::size_t roomy_workspace_bytes = 0;
  detail::Parts parts;
};

namespace detail {

constexpr Extent extent_of(const Setup& setup, const EnsemblePart& ensemble) {
  const Parameters& p = setup.parameters;
  Extent e;
  e.features_drawn = features_drawn(p.max_features, setup.shape.features);
  e.values = setup.shape.outputs;
  e.rows = minimum(setup.shape.rows, rows_drawn(p.max_samples, setup.shape.rows));
  e.depth = p.max_depth;
  const bool leaf_rows_known = p.min_samples_leaf.rule == Amount::Rule::count;
  e.leaves = leaf_rows_known ? e.rows / static_cast<u32>(p.min_samples_leaf.value) : e.rows;
  e.of_classes = ensemble.fitted == Fitted::classes;
  e.weighted = setup.shape.weighted || p.class_weight != ClassWeight::none;
  e.of_counts = e.uncentred = traits_of(p.criterion).basis == Basis::sums_of_counts;
  ensemble.adjust(setup, e);

  e.leaves = maximum<u32>(minimum(e.leaves, p.max_leaf_nodes), 1);
  if (e.depth < 31) e.leaves = minimum(e.leaves, u32{1} << e.depth);
  e.waiting_nodes = BestFirst::is_needed(p) ? e.leaves : DepthFirst::waiting_nodes(e);
  e.record_blocks = record_blocks(e.of_classes, e.values);
  return e;
}

constexpr u64 max_tree_bytes(const Setup& setup) {
  const Parameters& p = setup.parameters;
  const Extent& e = setup.extent;
  const u64 splits = e.leaves - 1;
  const u64 leaf_values = u64{e.leaves} * e.values;
  u64 pool_words = setup.shape.categorical ? splits * format::category_words : 0;
  if (!e.of_classes && e.values > 1) pool_words += leaf_values;
  if (e.of_classes && traits_of(p.kind).averages && p.voting == Voting::soft) {
    // A mixed leaf holds a count, and a word for each of its classes. A constraint can mix a leaf of one row.
    pool_words += e.leaves + (p.monotonic_cst != nullptr ? leaf_values : minimum<u64>(leaf_values, e.rows));
  }
  return sizeof(format::TreeHeader) + splits * sizeof(format::Split) + pool_words * 4;
}

/// A model's sizes are 32-bit numbers, so none is larger than that.
constexpr std::size_t model_size(u64 fixed, u64 trees, u64 bytes_each) {
  constexpr u64 most = UINT32_MAX - 3;
  return static_cast<std::size_t>(bytes_each > (most - fixed) / trees ? most : fixed + trees * bytes_each);
}

constexpr void plan_model(Plan& plan) {
  const Parameters& p = plan.parameters;
  const u64 trees = u64{p.n_estimators} * plan.extent.trees_per_stage;
  const u64 head =
      sizeof(format::Preamble) + sizeof(format::Header) + u64{plan.shape.outputs} * (p.task == Task::regress ? 12 : 4);
  const u64 tree = max_tree_bytes(plan);
  const u64 statistics = statistics_bytes(2 * plan.extent.leaves - 1);
  plan.max_model_bytes = model_size(head, trees, tree);
  plan.max_tree_bytes = model_size(0, 1, tree);
  plan.max_statistics_bytes = model_size(0, trees, statistics);
  plan.max_tree_statistics_bytes = model_size(0, 1, statistics);
}

/// Plans for the ranked splitter: with its extras if they fit, and otherwise without. Returns its workspace, or 0 if
/// it is not to be used.
constexpr u64 plan_ranked(Plan& plan) {
  // Bins are ranks, so they cannot do without. Kinds with no target look at too few values for ranking to pay.
  const bool binned = plan.parameters.max_bins != 0;
  if (!binned && plan.parameters.task == Task::none) return 0;
  Method method{ranked_splitter, plan.parts.builder};
  const auto workspace = [&] { return Session::bytes(plan, plan.parts, method); };
  // The cap covers the ranks, wherever they lie.
  const auto fits = [&] {
    return workspace() + (plan.resources.shared_ranks ? Ranks::bytes(plan) : 0) <= plan.resources.max_workspace_bytes;
  };
  const Extent basic = plan.extent;
  RankedSplitter::plan_extras(plan);
  if (const TilePart* tile = choose_tile(plan)) {
    plan.extent.tile_rows = tile->most_rows(plan);
    method.builder = tile->create;
  }
  if (!fits()) {
    plan.extent = basic;
    method.builder = plan.parts.builder;
  }
  if (!binned && !fits()) return 0;
  plan.parts.fast = method;
  plan.ranks_bytes = static_cast<std::size_t>(Ranks::bytes(plan));
  return Ranks::bytes(plan) > SIZE_MAX ? Ranks::bytes(plan) : workspace();
}

/// A C program that does not ask for the ranked search passes this in place of plan_ranked(), and so does not link it.
constexpr u64 plan_no_ranks(Plan& /*plan*/) { return 0; }

constexpr Code plan_workspace(Plan& plan, u64 (*plan_ranks)(Plan&)) {
  const u64 ranked = plan_ranks(plan);
  const bool binned = plan.parameters.max_bins != 0;
  if (binned && ranked == 0) return Code::bad_max_bins;
  const u64 least = binned ? ranked : Session::bytes(plan, plan.parts, {plan.parts.least, plan.parts.builder});
  u64 roomy = Session::bytes(plan, plan.parts, {plan.parts.roomy, plan.parts.builder});
  if (roomy > plan.resources.max_workspace_bytes) {
    plan.parts.roomy = nullptr;
    roomy = least;
  }
  const u64 fast = ranked != 0 ? ranked : roomy;
  if (fast > SIZE_MAX) return Code::too_large;
  plan.min_workspace_bytes = static_cast<std::size_t>(least);
  plan.roomy_workspace_bytes = static_cast<std::size_t>(roomy);
  plan.fast_workspace_bytes = static_cast<std::size_t>(fast);
  return Code::ok;
}

/// Fills in a plan that holds its shape, parameters and resources.
constexpr void work_out(Plan& plan, const Estimator& estimator, u64 (*plan_ranks)(Plan&)) {
  plan.status = check_parameters(plan.shape, plan.parameters, *estimator.ensemble);
  if (!plan.status.ok()) return;
  plan.extent = extent_of(plan, *estimator.ensemble);
  plan.parts = estimator.choose_parts(plan);
  plan.parts.ensemble = estimator.ensemble->create;
  plan.status = check_tree_count(plan, estimator.ensemble->fitted);
  if (plan.status.ok()) plan.status = plan_workspace(plan, plan_ranks);
  if (plan.status.ok()) plan_model(plan);
}

}  // namespace detail

constexpr Plan plan(const Shape& shape, const Parameters& parameters, const Resources& resources = {}) {
  Plan p;
  p.shape = shape;
  p.parameters = parameters;
  p.resources = resources;
  detail::work_out(p, detail::estimator_of(parameters.kind, parameters.task), detail::plan_ranked);
  return p;
}

/// A plan for firmware: no statistics, and the least workspace unless more is offered.
constexpr Plan device_plan(const Shape& shape, const Parameters& parameters, std::size_t max_workspace_bytes = 0) {
  Resources resources{max_workspace_bytes};
  resources.statistics = false;
  return plan(shape, parameters, resources);
}

}  // namespace sapwood
