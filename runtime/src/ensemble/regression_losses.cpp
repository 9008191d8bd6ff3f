// Squared, absolute, Huber and quantile losses, and what all losses share.
#include "ensemble/losses.hpp"
#include "ensemble/quantile.hpp"

namespace sapwood::detail {

namespace {

SumWord& cursor_of(LeafSums& leaf) { return reinterpret_cast<SumWord&>(leaf.curvature); }

}  // namespace

Losses::Losses(Session& session, const BoostRows& rows)
    : session_(session),
      rows_(rows),
      gradients_(session.array<double>(session.plan.layout.tree_targets)),
      tree_weights_(session.array<double>(session.plan.layout.real_weights)),
      order_(session.array<u32>(session.plan.layout.order)),
      normalisers_(session.array<double>(session.plan.layout.normalisers)),
      outputs_(trees_per_stage(session.plan.shape, session.parameters)),
      loss_(session.parameters.loss),
      second_order_(is_second_order(session.parameters)) {
  session.grower.samples.targets = column(gradients_, session.data.features.rows);
}

u32 Losses::list_training_rows() const {
  u32 count = 0;
  for (u32 row = 0; row < rows_.training; ++row) {
    if (rows_.trains(row)) order_[count++] = row;
  }
  return count;
}

void Losses::initial_scores(LeafSums* values) const {
  if (classifies()) return initial_class_scores(values);
  if (loss_ != Loss::squared_error) {
    const WeightedValues targets{rows_.targets, rows_.weights, order_, list_training_rows()};
    values->value =
        rows_.weights != nullptr ? weighted_quantile(targets, quantile()) : interpolated_quantile(targets, quantile());
    return;
  }
  double sum = 0;
  double weight = 0;
  for (u32 row = 0; row < rows_.training; ++row) {
    if (!rows_.trains(row)) continue;
    sum += rows_.weight(row) * rows_.targets[row];
    weight += rows_.weight(row);
  }
  values->value = sum / weight;
}

void Losses::start_stage() {
  for (u32 row = 0; outputs_ > 1 && row < rows_.training; ++row) normalisers_[row] = log_sum_exp(row);
  if (loss_ != Loss::huber) return;
  double least_positive = infinity;
  for (u32 row = 0; row < rows_.training; ++row) {
    gradients_[row] = magnitude(rows_.targets[row] - rows_.scores[row]);
    if (rows_.trains(row) && gradients_[row] > 0) least_positive = lesser(least_positive, gradients_[row]);
  }
  huber_delta_ =
      weighted_quantile({gradients_, rows_.weights, order_, list_training_rows()}, session_.parameters.alpha);
  // With a delta of 0 nothing would be learnt.
  if (huber_delta_ == 0 && least_positive < infinity) huber_delta_ = least_positive;
  if (first_delta_ == 0) first_delta_ = huber_delta_;
}

void Losses::set_gradients(u32 output) const {
  if (classifies()) return set_class_gradients(output);
  const auto set_each = [gradients = gradients_, targets = rows_.targets, scores = rows_.scores,
                         count = rows_.training](auto gradient) {
    for (u32 row = 0; row < count; ++row) gradients[row] = gradient(targets[row], scores[row]);
  };
  if (loss_ == Loss::squared_error) return set_each([](double target, double score) { return target - score; });
  if (loss_ == Loss::huber) {
    return set_each(
        [delta = huber_delta_](double target, double score) { return clamp(target - score, -delta, delta); });
  }
  const double up = loss_ == Loss::quantile ? quantile() : 1;
  const double down = loss_ == Loss::quantile ? quantile() - 1 : -1;
  // Predictions are float32, so a row is met when its score and its target round alike.
  set_each([=](double target, double score) {
    const auto wanted = static_cast<float>(target);
    const auto predicted = static_cast<float>(score);
    return (wanted > predicted ? up : 0) + (wanted < predicted ? down : 0);
  });
}

void Losses::fit_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const {
  for (u32 node = 0; node < tree.n_nodes(); ++node) leaves[node] = {};
  if (classifies()) return fit_newton_leaves(tree, leaf_of_row, leaves);
  fit_quantile_leaves(tree, leaf_of_row, leaves);
}

void Losses::fit_quantile_leaves(DraftTree tree, const u32* leaf_of_row, LeafSums* leaves) const {
  // A counting sort groups the drawn rows by leaf, in their original order. `curvature` serves as its cursor.
  double* residuals = gradients_;
  for (u32 row = 0; row < rows_.training; ++row) {
    residuals[row] = rows_.targets[row] - rows_.scores[row];
    if (rows_.roles[row] == Role::drawn) ++cursor_of(leaves[leaf_of_row[row]]);
  }
  for (u32 node = 0, start = 0; node < tree.n_nodes(); ++node) {
    const u32 size = cursor_of(leaves[node]);
    cursor_of(leaves[node]) = start;
    start += size;
  }
  for (u32 row = 0; row < rows_.training; ++row) {
    if (rows_.roles[row] == Role::drawn) order_[cursor_of(leaves[leaf_of_row[row]])++] = row;
  }

  for (u32 node = 0, start = 0; node < tree.n_nodes(); start = cursor_of(leaves[node++])) {
    const WeightedValues leaf{residuals, rows_.weights, order_ + start, cursor_of(leaves[node]) - start};
    if (leaf.count == 0) continue;
    const double middle = leaves[node].value = weighted_quantile(leaf, quantile());
    if (loss_ != Loss::huber) continue;
    double sum = 0;
    double weight = 0;
    for (u32 i = 0; i < leaf.count; ++i) {
      sum += leaf.weight(i) * clamp(residuals[leaf.rows[i]] - middle, -huber_delta_, huber_delta_);
      weight += leaf.weight(i);
    }
    leaves[node].value += sum / weight;
  }
}

double Losses::loss_of(u32 row) const {
  const double target = rows_.targets[row];
  const double score = rows_.scores[row];
  const double size = magnitude(target - score);
  const double margin = target != 0 ? score : -score;
  switch (loss_) {
    case Loss::squared_error: return size * size;
    case Loss::huber: return size <= first_delta_ ? size * size / 2 : first_delta_ * (size - first_delta_ / 2);
    case Loss::exponential: return exp(lesser(-margin, 200.0));
    case Loss::log_loss:
      if (outputs_ > 1) return log_sum_exp(row) - rows_.scores_of(static_cast<u32>(target))[row];
      return greater(-margin, 0.0) + log(1 + exp(-magnitude(margin)));
    default: return size * (target > score ? quantile() : 1 - quantile());
  }
}

double Losses::mean_loss(bool held_out) const {
  double sum = 0;
  double weight = 0;
  for (u32 row = 0; row < rows_.all; ++row) {
    if (held_out ? rows_.roles[row] != Role::held_out : !rows_.trains(row)) continue;
    sum += rows_.weight(row) * loss_of(row);
    weight += rows_.weight(row);
  }
  return sum / weight;
}

}  // namespace sapwood::detail
