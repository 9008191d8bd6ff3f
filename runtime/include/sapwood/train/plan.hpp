// Works out, before any training and at compile time if you like, how much memory it takes.
#pragma once

#include "sapwood/train/check_parameters.hpp"
#include "sapwood/train/methods.hpp"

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
  detail::Parts parts;
};

namespace detail {

constexpr Extent extent_of(const Setup& setup, const EnsemblePart& ensemble) {
  const Parameters& p = setup.parameters;
  Extent e;
  e.features_drawn = features_drawn(p.max_features, setup.shape.features);
  e.values = setup.shape.outputs;
  e.rows = minimum(setup.shape.rows, rows_drawn(p.max_samples, setup.shape.rows));
  for (const Amount& amount : {p.min_samples_leaf, p.min_samples_split, p.max_samples}) {
    if (amount.rule != Amount::Rule::count && amount.value != 1) e.share_of_rows = share_of_rows;
  }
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
  return static_cast<std::size_t>(minimum(most, fixed + minimum(trees, most) * minimum(bytes_each, most)));
}

constexpr void plan_model(Plan& plan) {
  const Parameters& p = plan.parameters;
  const u64 trees = u64{p.n_estimators} * plan.extent.trees_per_stage;
  const u64 head =
      sizeof(format::Preamble) + sizeof(format::Header) + u64{plan.shape.outputs} * (p.task == Task::regress ? 12 : 4);
  const u64 tree = max_tree_bytes(plan);
  const u64 statistics = statistics_bytes(2 * plan.extent.leaves - 1);
  plan.max_model_bytes = model_size(head + (plan.shape.fingerprint != 0 ? fingerprint_bytes : 0), trees, tree);
  plan.max_tree_bytes = model_size(0, 1, tree);
  plan.max_statistics_bytes = model_size(0, trees, statistics);
  plan.max_tree_statistics_bytes = model_size(0, 1, statistics);
}

/// Returns the plan itself, unless the workspace is smaller than the fast one and a new plan, which then lies in the
/// arena, makes good use of it.
const Plan& shrink_plan(Arena& arena, const Plan& plan, std::size_t workspace_bytes);

/// More than 8 times the table as float32, and 1 MiB, buys next to no speed, so no plan takes that for itself. Boosting
/// many classes, or a table of few columns, may need much of it for the least workspace, and then gets room on top.
constexpr u64 ample_bytes(const Plan& plan) {
  if (plan.resources.strategy != Strategy::automatic) return UINT64_MAX;
  const u64 ample = u64{32} * plan.shape.rows * plan.shape.features + (1U << 20);
  const u64 least = Session::bytes(plan, plan.parts, {plan.parts.least, plan.parts.builder});
  return maximum(ample, least + ample / 4) * minimum<u32>(maximum<u32>(plan.resources.threads, 1), 256);
}

/// For a microcontroller: no tile, and ranks only where bins need them. Returns the workspace, or 0 for no ranks.
constexpr u64 plan_small(Plan& plan) {
  if (plan.parameters.max_bins == 0) return 0;
  plan.parts.fast = {ranked_splitter, plan.parts.builder};
  plan.ranks_bytes = static_cast<std::size_t>(minimum<u64>(Ranks::bytes(plan), SIZE_MAX));
  return plan.ranks_bytes == SIZE_MAX ? Ranks::bytes(plan) : Session::bytes(plan, plan.parts, plan.parts.fast);
}

/// Plans for ranks and a tile, as far as they fit. Returns the workspace, or 0 if neither is to be used.
constexpr u64 plan_fastest(Plan& plan) {
  if (plan.resources.max_workspace_bytes <= small_device_bytes) return plan_small(plan);
  if (SubsetSplitter::is_needed(plan)) return 0;
  const bool binned = plan.parameters.max_bins != 0;
  const TilePart& tile = choose_tile(plan);
  // Kinds with no target look at too few values for ranking to pay.
  const bool ranks = binned || (plan.parameters.task != Task::none && tile.wants_ranks);
  const Offer offer{ranks, ranks ? ranked_splitter : nullptr, tile.create, tile.most_rows(plan)};
  const u64 cap = minimum<u64>(plan.resources.max_workspace_bytes, ample_bytes(plan));
  if (!MethodChoice(plan, plan.parts, offer, cap).choose()) return 0;
  plan.parts.shrink = shrink_plan;
  const u64 workspace = Session::bytes(plan, plan.parts, plan.parts.fast);
  return plan.ranks_bytes == SIZE_MAX ? Ranks::bytes(plan) : workspace;
}

/// A C program that does not ask for the ranked search passes this in place of plan_fastest(), and so links neither
/// that nor a tile.
constexpr u64 plan_in_place(Plan& /*plan*/) { return 0; }

constexpr Code plan_workspace(Plan& plan, u64 (*plan_method)(Plan&)) {
  Parts& parts = plan.parts;
  u64 least = Session::bytes(plan, parts, {parts.least, parts.builder});
  u64 fast = plan_method(plan);
  if (plan.parameters.max_bins != 0) {
    if (fast == 0) return Code::bad_max_bins;
    least = fast;
  }
  if (fast == 0) {
    if (!parts.scores_in_place) parts.tree.search.criterion = nullptr;
    parts.fast = {parts.roomy, parts.builder};
    fast = Session::bytes(plan, parts, parts.fast);
    if (fast > plan.resources.max_workspace_bytes) {
      parts.fast.splitter = parts.roomy = parts.least;
      fast = least;
    }
  }
  if (fast > SIZE_MAX) return Code::too_large;
  plan.min_workspace_bytes = static_cast<std::size_t>(least);
  plan.fast_workspace_bytes = static_cast<std::size_t>(fast);
  return Code::ok;
}

/// Fills in a plan that holds its shape, parameters and resources.
constexpr void work_out(Plan& plan, const Estimator& estimator, u64 (*plan_method)(Plan&)) {
  plan.status = check_parameters(plan.shape, plan.parameters, *estimator.ensemble);
  if (!plan.status.ok()) return;
  plan.extent = extent_of(plan, *estimator.ensemble);
  plan.parts = estimator.choose_parts(plan);
  if (plan.parts.ensemble == nullptr) plan.parts.ensemble = estimator.ensemble->create;
  plan.status = check_tree_count(plan, estimator.ensemble->fitted);
  if (plan.status.ok()) plan.status = plan_workspace(plan, plan_method);
  if (plan.status.ok()) plan_model(plan);
}

constexpr Plan plan_with(u64 (*plan_method)(Plan&), const Shape& shape, const Parameters& parameters,
                         const Resources& resources) {
  Plan p;
  p.shape = shape;
  p.parameters = parameters;
  p.resources = resources;
  work_out(p, estimator_of(parameters.kind, parameters.task), plan_method);
  return p;
}

}  // namespace detail

constexpr Plan plan(const Shape& shape, const Parameters& parameters, const Resources& resources = {}) {
  return detail::plan_with(detail::plan_fastest, shape, parameters, resources);
}

/// A plan for firmware: no statistics, and the least workspace unless more is offered. It is inlined so that a small,
/// constant offer links no tile even if the plan is made at run time.
[[gnu::always_inline]] constexpr Plan device_plan(const Shape& shape, const Parameters& parameters,
                                                  std::size_t max_workspace_bytes = 0) {
  Resources resources{max_workspace_bytes};
  resources.statistics = false;
  const bool is_small = max_workspace_bytes <= detail::small_device_bytes;
  return detail::plan_with(is_small ? detail::plan_small : detail::plan_fastest, shape, parameters, resources);
}

}  // namespace sapwood
