// What the losses share whose leaves are Newton steps. `curvature(row)` is the loss's second derivative, and is called
// while the row's gradient is still the plain one.
#pragma once

#include "base/math.hpp"
#include "sapwood/train/losses/losses.hpp"

namespace sapwood::detail {

/// Second-order gains are those of least squares on gradient / curvature, weighted by the curvature. The floor keeps
/// one row's quotient from using up the range of the tree's quantised targets.
template <class Curvature>
void divide_by_curvatures(const BoostState& state, const Curvature& curvature) {
  if (state.curvatures == nullptr) return;
  for (u32 row = 0; row < state.training_rows; ++row) {
    const double floored = maximum(curvature(row), maximum(absolute(state.gradients[row]) * 0x1p-10, 1e-16));
    state.curvatures[row] = state.weight(row) * floored;
    state.gradients[row] /= floored;
  }
}

template <class Curvature>
void fit_newton_leaves(const BoostState& state, u32 nodes, const Curvature& curvature) {
  const bool second_order = state.curvatures != nullptr;
  for (u32 node = 0; node < nodes; ++node) state.leaf_values[node] = state.leaf_curvatures[node] = 0;
  for (u32 row = 0; row < state.training_rows; ++row) {
    if (state.roles[row] != Role::drawn) continue;
    const double weight = second_order ? state.curvatures[row] : state.weight(row);
    state.leaf_values[state.leaf_of_row[row]] += weight * state.gradients[row];
    state.leaf_curvatures[state.leaf_of_row[row]] += second_order ? weight : weight * curvature(row);
  }
  const double limit = max_score_step / state.parameters->learning_rate;
  for (u32 node = 0; node < nodes; ++node) {
    const double step = state.leaf_values[node] / maximum(state.leaf_curvatures[node] + state.l2, 1e-280);
    state.leaf_values[node] = clamp(step, -limit, limit);
  }
}

/// Writes the log of each class's share of the weight, less their mean; or for two classes the one log of odds.
inline void initial_log_odds(const BoostState& state, u32 classes, double* scores) {
  double total = 0;
  for (u32 label = 0; label < classes; ++label) scores[label] = 0;
  for (u32 row = 0; row < state.training_rows; ++row) {
    if (!state.trains(row)) continue;
    scores[static_cast<u32>(state.targets[row])] += state.weight(row);
    total += state.weight(row);
  }
  double mean = 0;
  for (u32 label = 0; label < classes; ++label) {
    scores[label] = log(clamp(scores[label] / total, epsilon, 1 - epsilon));
    mean += scores[label] / classes;
  }
  if (classes == 2) {
    scores[0] = scores[1] - scores[0];
    return;
  }
  for (u32 label = 0; label < classes; ++label) scores[label] -= mean;
}

/// With two classes: 1 for a row of the second, and -1 for one of the first.
inline double sign_of(const BoostState& state, u32 row) { return 2 * state.targets[row] - 1; }

}  // namespace sapwood::detail
