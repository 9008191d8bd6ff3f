// Log loss: with one score for two classes, and otherwise one for each.
#include "train/losses/newton_leaves.hpp"

namespace sapwood::detail {
namespace {

double log_sum_exp(const BoostState& state, u32 row) {
  double greatest = -infinity;
  for (u32 output = 0; output < state.outputs; ++output) greatest = maximum(greatest, state.scores_of(output)[row]);
  double sum = 0;
  for (u32 output = 0; output < state.outputs; ++output) sum += exp(state.scores_of(output)[row] - greatest);
  return greatest + log(sum);
}

void start_stage(BoostState& state) {
  if (state.outputs == 1) return;
  for (u32 row = 0; row < state.training_rows; ++row) state.normalisers[row] = log_sum_exp(state, row);
}

/// With more than two classes it has Friedman's factor, since every class's score moves at once.
auto curvature_in(const BoostState& state) {
  const double factor = state.outputs > 1 ? state.outputs / (state.outputs - 1.0) : 1;
  return [factor, gradients = state.gradients](u32 row) {
    const double size = absolute(gradients[row]);
    return size * (1 - size) * factor;
  };
}

void set_gradients(const BoostState& state, u32 output) {
  const double* scores = state.scores_of(output);
  if (state.outputs > 1) {
    const double label = output;
    for (u32 row = 0; row < state.training_rows; ++row) {
      state.gradients[row] = (state.targets[row] == label ? 1 : 0) - exp(scores[row] - state.normalisers[row]);
    }
  } else {
    for (u32 row = 0; row < state.training_rows; ++row) {
      const double sign = sign_of(state, row);
      state.gradients[row] = sign / (1 + exp(sign * scores[row]));
    }
  }
  divide_by_curvatures(state, curvature_in(state));
}

void fit_leaves(const BoostState& state, u32 nodes) { fit_newton_leaves(state, nodes, curvature_in(state)); }

double loss_of(const BoostState& state, u32 row) {
  if (state.outputs > 1) return log_sum_exp(state, row) - state.scores_of(static_cast<u32>(state.targets[row]))[row];
  const double margin = sign_of(state, row) * state.scores[row];
  return maximum(-margin, 0.0) + log(1 + exp(-absolute(margin)));
}

}  // namespace

const LossFunctions log_loss_loss{Link::sigmoid, initial_log_odds, start_stage, set_gradients, fit_leaves, loss_of};

}  // namespace sapwood::detail
