// Chooses the workspace and the threads for a fit, within the user's cap and what the system has to give.
#pragma once

#include "host/fit/fit.hpp"
#include "sapwood/plan.hpp"

namespace sapwood {

struct Arrangement {
  Plan plan;
  unsigned threads = 1;
  /// One for each thread if the trees are independent. Otherwise one, whose work the threads share.
  unsigned trainers = 1;
  /// What the out-of-bag score may take, beside the workspaces.
  std::size_t out_of_bag_bytes = 0;

  /// The ranks and the trainers' workspaces.
  [[nodiscard]] std::size_t workspace_bytes() const { return plan.ranks_bytes + trainers * plan.fast_workspace_bytes; }
};

/// Whether each tree can go to a thread of its own.
bool has_independent_trees(const Parameters& parameters);

/// Throws Error for bad parameters, or if not even the least workspace fits.
Arrangement arrange(const Dataset& data, const Parameters& parameters, const FitOptions& options);

}  // namespace sapwood
