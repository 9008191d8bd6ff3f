// Weighs each tree by its errors, and each row by the trees that got it wrong.
#include "sapwood/train/ensembles/adaboost.hpp"

#include "base/math.hpp"
#include "train/data/draw_rows.hpp"
#include "train/ensembles/leaf_of_row.hpp"
#include "train/ensembles/regression_model.hpp"

namespace sapwood::detail {

AdaBoost::AdaBoost(const Setup& setup, const Arrays& arrays, const Context& context)
    : Ensemble(setup, context),
      leaf_of_row_(arrays.leaf_of_row),
      row_weights_(classifies() ? weights_->in_tree() : arrays.weights),
      errors_(arrays.errors) {
  task_.weights = weights_->in_tree();
  task_.sees_leaves = true;
  if (classifies()) return;
  // A regression tree's weights are the counts of a draw, and each draw of a row counts towards the sizes of nodes.
  task_.min_split_weight = task_.min_split_rows;
  task_.min_leaf_weight = task_.min_leaf_rows;
  task_.min_split_rows = 2;
  task_.min_leaf_rows = 1;
}

Status AdaBoost::prepare() {
  const Parameters& p = parameters();
  for (u32 row = 0; row < rows(); ++row) row_weights_[row] = weights_->of_row(data_, row);
  // The learning rate cancels from every prediction, so a tree's weight is stored without it.
  const u32 bits = classifies() && p.leaf_bits != 0 ? p.leaf_bits : 16;
  one_ = power_of_two(static_cast<int>(bits));
  const auto unit = static_cast<float>(minimum(p.learning_rate / one_, 1e38));
  return classifies() ? output_.start(LeafType::votes, Link::samme, bits, false, unit)
                      : start_regression_model(setup_, data_, Link::median, output_, task_.leaves, unit);
}

void AdaBoost::start_tree(u64 seed, u32 output) {
  Ensemble::start_tree(seed, output);
  double total = 0;
  for (u32 row = 0; row < rows(); ++row) total += row_weights_[row];
  for (u32 row = 0; row < rows(); ++row) {
    if (row_weights_[row] > 0) row_weights_[row] = maximum(row_weights_[row] / total, epsilon);
  }
}

void AdaBoost::draw_rows(u32* counts) {
  const u32 count = rows();
  double* in_tree = weights_->in_tree();
  if (!classifies()) {
    for (u32 row = 0; row < count; ++row) in_tree[row] = row_weights_[row];
    draw_by_weight(random(), count, count, in_tree, counts);
  }
  for (u32 row = 0; row < count; ++row) counts[row] = in_tree[row] > 0 ? 1 : 0;
}

u32 AdaBoost::leaf_word(const Samples& samples, const Node& leaf, u32 word) {
  note_leaf(samples, leaf, leaf_of_row_);
  return word;
}

void AdaBoost::keep(NewTree tree, double log_odds) {
  tree.amend().weight = static_cast<u32>(maximum<i32>(nearest_int(log_odds * one_), 1));
  weight_so_far_ += tree.header().weight;
  output_.keep_tree();
}

/// A tree with no error outvotes all before it.
void AdaBoost::end_with_perfect(NewTree tree) {
  tree.amend().weight = static_cast<u32>(clamp(weight_so_far_ + 1, one_, UINT32_MAX));
  output_.keep_tree();
  has_ended_ = true;
}

Status AdaBoost::weigh_classifier(NewTree tree) {
  const auto is_wrong = [&](u32 row) {
    return row_weights_[row] > 0 && tree.word(leaf_of_row_[row]) != data_.targets.at<u32>(row);
  };
  double wrong = 0;
  double right = 0;
  for (u32 row = 0; row < rows(); ++row) (is_wrong(row) ? wrong : right) += row_weights_[row];
  if (wrong == 0) {
    end_with_perfect(tree);
    return Code::ok;
  }
  const double odds = right * (data_.n_classes - 1) / wrong;
  if (odds <= 1 + 0x1p-40) {
    has_ended_ = true;
    return output_.trees_done() == 0 ? Code::no_better_than_chance : Code::ok;
  }
  const double boost = exp(minimum(parameters().learning_rate * log(odds), 500.0));
  for (u32 row = 0; row < rows(); ++row) row_weights_[row] *= is_wrong(row) ? boost : 1;
  keep(tree, log(odds));
  return Code::ok;
}

/// Leaves each row's loss, from 0 to 1, in errors_, and returns their weighted mean.
double AdaBoost::measure_losses(NewTree tree) {
  const double offset = output_.model().offset(0);
  double greatest = 0;
  for (u32 row = 0; row < rows(); ++row) {
    errors_[row] = 0;
    if (row_weights_[row] == 0) continue;
    const bool was_drawn = task_.weights[row] != 0;
    const auto predicted =
        bit_cast<float>(was_drawn ? tree.word(leaf_of_row_[row]) : walk(tree, data_.features, row).word);
    // A leaf that holds the target as well as a float32 can has no error.
    const double target = data_.targets.at<double>(row) - offset;
    if (predicted != static_cast<float>(target)) errors_[row] = absolute(predicted - target);
    greatest = maximum(greatest, errors_[row]);
  }
  if (greatest == 0) return 0;
  const Loss loss = parameters().loss;
  double mean = 0;
  for (u32 row = 0; row < rows(); ++row) {
    const double error = errors_[row] / greatest;
    errors_[row] = loss == Loss::linear ? error : loss == Loss::square ? error * error : 1 - exp(-error);
    mean += row_weights_[row] * errors_[row];
  }
  return mean;
}

Status AdaBoost::weigh_regressor(NewTree tree) {
  const double loss = measure_losses(tree);
  if (loss < 1e-300) {
    end_with_perfect(tree);
  } else if (loss >= 0.5) {
    if (output_.trees_done() == 0) output_.keep_tree();
    has_ended_ = true;
  } else {
    const double log_odds = log((1 - loss) / loss);
    const double rate = parameters().learning_rate * log_odds;
    for (u32 row = 0; row < rows(); ++row) row_weights_[row] *= exp(maximum(rate * (errors_[row] - 1), -500.0));
    keep(tree, log_odds);
  }
  return Code::ok;
}

}  // namespace sapwood::detail
