// Chooses between plain and compensated sums for a regression model.
//
// A prediction is within 2 float32 steps, or 1e-5 of the targets' range, of the exact one. Compensated sums keep that
// promise at four additions a tree, so they are used only where the worst rounding of plain sums would break it.
#pragma once

#include "sapwood/model/model_writer.hpp"

namespace sapwood::detail {

/// What is known of some values, less the model's offset.
struct ValueRange : Range {
  /// A power of two of which all leaves are multiples, or 0 if none is known.
  double grid = 0;
};

/// The range of one output's leaves, and the grid of them and the base. The grid of nothing but zeros is infinite.
ValueRange leaf_range(const Model& model, std::uint32_t output);

/// Sets or clears the flag of a forest from its leaves alone, so that the same trees give the same model, however they
/// came together. Models with another link than the mean are left as they are.
void choose_forest_sums(ModelWriter& writer);

/// For a boosted model, whose running sums stay about within the range of its `targets`.
bool boosting_needs_compensation(std::uint64_t trees, const ValueRange& targets);

}  // namespace sapwood::detail
