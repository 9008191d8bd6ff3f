// The exponential loss of two classes, whose score is half the log of the odds.
#include "train/losses/newton_leaves.hpp"

namespace sapwood::detail {
namespace {

void initial_scores(const BoostState& state, u32 classes, double* scores) {
  initial_log_odds(state, classes, scores);
  *scores *= 0.5;
}

auto curvature_in(const BoostState& state) {
  return [gradients = state.gradients](u32 row) { return absolute(gradients[row]); };
}

void set_gradients(const BoostState& state, u32 /*output*/) {
  for (u32 row = 0; row < state.training_rows; ++row) {
    const double sign = sign_of(state, row);
    state.gradients[row] = sign * exp(minimum(-sign * state.scores[row], 60.0));
  }
  divide_by_curvatures(state, curvature_in(state));
}

void fit_leaves(const BoostState& state, u32 nodes) { fit_newton_leaves(state, nodes, curvature_in(state)); }

double loss_of(const BoostState& state, u32 row) {
  return exp(minimum(-sign_of(state, row) * state.scores[row], 200.0));
}

}  // namespace

const LossFunctions exponential_loss{Link::sigmoid_twice, initial_scores, nullptr, set_gradients, fit_leaves, loss_of};

}  // namespace sapwood::detail
