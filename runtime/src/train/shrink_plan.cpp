// Makes the most of a workspace between the least and the fast one, with only the parts that the plan has named.
#include "sapwood/train/plan.hpp"

namespace sapwood::detail {
namespace {

/// A session that starts over has the smaller plan already, at the start of its workspace.
const Plan& keep_plan(Arena& arena, const Plan& plan, std::size_t /*workspace_bytes*/) {
  const Plan kept = plan;
  return *new (arena.take<Plan>(1)) Plan(kept);
}

}  // namespace

const Plan& shrink_plan(Arena& arena, const Plan& plan, std::size_t workspace_bytes) {
  const auto own_bytes = static_cast<std::size_t>(measure([](Arena& measuring) { measuring.take<Plan>(1); }));
  if (workspace_bytes >= plan.fast_workspace_bytes || workspace_bytes <= own_bytes) return plan;
  // Shared ranks were made for the plan as it is.
  const bool may_rank = plan.ranks_bytes != 0 && !plan.resources.shared_ranks;
  const Offer offer{may_rank, may_rank ? plan.parts.fast.splitter : nullptr, plan.parts.fast.builder,
                    plan.extent.tile_rows};
  Plan smaller = plan;
  smaller.extent.presorted_above = unlimited;
  smaller.extent.keeps_histograms = false;
  if (!MethodChoice(smaller, smaller.parts, offer, workspace_bytes - own_bytes).choose())
    smaller.parts.fast = {plan.parts.roomy, plan.parts.builder};
  const u64 needed = own_bytes + Session::bytes(smaller, smaller.parts, smaller.parts.fast);
  if (needed > workspace_bytes) return plan;
  smaller.fast_workspace_bytes = static_cast<std::size_t>(needed);
  smaller.parts.shrink = keep_plan;
  return *new (arena.take<Plan>(1)) Plan(smaller);
}

}  // namespace sapwood::detail
