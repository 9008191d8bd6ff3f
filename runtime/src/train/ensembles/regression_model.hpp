// The header of a regression model, which follows from the range of its targets and the number of its trees.
#pragma once

#include "sapwood/train/ensembles/model_output.hpp"
#include "sapwood/train/tree/task.hpp"

namespace sapwood::detail {

/// Starts it with offsets where the targets need them, and sets the grid that leaf_bits asks for.
Status start_regression_model(const Setup& setup, const Dataset& data, Link link, ModelOutput& output,
                              LeafFormat& leaves, float weight_unit = 1);

/// Whether a boosted model, once it has these trees beside any that it resumes from, needs compensated sums.
bool needs_compensation(const Dataset& data, double grid, const ModelOutput& output, u64 new_trees);

}  // namespace sapwood::detail
