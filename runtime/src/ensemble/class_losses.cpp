// Log loss, for two classes and for more, and the exponential loss.
#include "ensemble/losses.hpp"

namespace sapwood::detail {

void Losses::initial_class_scores(LeafSums* values) const {
  const u32 classes = session_.plan.shape.outputs;
  double total = 0;
  for (u32 label = 0; label < classes; ++label) values[label] = {};
  for (u32 row = 0; row < rows_.training; ++row) {
    if (!rows_.trains(row)) continue;
    values[static_cast<u32>(rows_.targets[row])].value += rows_.weight(row);
    total += rows_.weight(row);
  }
  double mean = 0;
  for (u32 label = 0; label < classes; ++label) {
    values[label].value = log(clamp(values[label].value / total, epsilon, 1 - epsilon));
    mean += values[label].value / classes;
  }
  if (classes == 2) {
    values[0].value = (values[1].value - values[0].value) * (loss_ == Loss::exponential ? 0.5 : 1);
    return;
  }
  for (u32 label = 0; label < classes; ++label) values[label].value -= mean;
}

double Losses::log_sum_exp(u32 row) const {
  double greatest = -infinity;
  for (u32 output = 0; output < outputs_; ++output) greatest = greater(greatest, rows_.scores_of(output)[row]);
  double sum = 0;
  for (u32 output = 0; output < outputs_; ++output) sum += exp(rows_.scores_of(output)[row] - greatest);
  return greatest + log(sum);
}

/// For these losses the second derivative follows from the first. With more than two classes it has Friedman's
/// factor, since every class's score moves at once.
double Losses::curvature(double gradient) const {
  const double size = magnitude(gradient);
  if (loss_ == Loss::exponential) return size;
  return size * (1 - size) * (outputs_ > 1 ? outputs_ / (outputs_ - 1.0) : 1);
}

void Losses::set_class_gradients(u32 output) const {
  double* gradients = gradients_;
  const double* targets = rows_.targets;
  const double* scores = rows_.scores_of(output);
  const u32 count = rows_.training;
  if (outputs_ > 1) {
    const double* normalisers = normalisers_;
    const double label = output;
    for (u32 row = 0; row < count; ++row)
      gradients[row] = (targets[row] == label ? 1 : 0) - exp(scores[row] - normalisers[row]);
  } else if (loss_ == Loss::log_loss) {
    for (u32 row = 0; row < count; ++row) {
      const double sign = 2 * targets[row] - 1;
      gradients[row] = sign / (1 + exp(sign * scores[row]));
    }
  } else {
    for (u32 row = 0; row < count; ++row) {
      const double sign = 2 * targets[row] - 1;
      gradients[row] = sign * exp(lesser(-sign * scores[row], 60.0));
    }
  }
  // Second-order gains are those of least squares on gradient / curvature, weighted by the curvature. The floor
  // keeps one row's quotient from using up the range of the tree's levels.
  for (u32 row = 0; second_order_ && row < count; ++row) {
    const double floored = greater(curvature(gradients[row]), greater(magnitude(gradients[row]) * 0x1p-10, 1e-16));
    tree_weights_[row] = rows_.weight(row) * floored;
    gradients[row] /= floored;
  }
}

void Losses::fit_newton_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const {
  for (u32 row = 0; row < rows_.training; ++row) {
    if (rows_.roles[row] != Role::drawn) continue;
    const double weight = second_order_ ? tree_weights_[row] : rows_.weight(row);
    LeafSums& leaf = leaves[leaf_of_row[row]];
    leaf.value += weight * gradients_[row];
    leaf.curvature += second_order_ ? weight : weight * curvature(gradients_[row]);
  }
  const double limit = max_score_step / session_.parameters.learning_rate;
  for (u32 node = 0; node < tree.n_nodes(); ++node) {
    const double curvature = greater(leaves[node].curvature + session_.grower.limits.l2, 1e-280);
    leaves[node].value = clamp(leaves[node].value / curvature, -limit, limit);
  }
}

}  // namespace sapwood::detail
