// Turns leaves into path lengths, and finds the threshold for outliers.
#include "sapwood/train/ensembles/isolation.hpp"

#include "base/math.hpp"
#include "train/ensembles/outlier_threshold.hpp"

namespace sapwood::detail {
namespace {

/// The mean depth at which a search in a random binary search tree of `rows` keys fails.
double expected_path(u32 rows) {
  constexpr double euler_gamma = 0.5772156649015329;
  if (rows <= 2) return rows - 1;
  return 2 * (log(rows - 1) + euler_gamma) - 2.0 * (rows - 1) / rows;
}

}  // namespace

Isolation::Isolation(const Setup& setup, const Arrays& arrays, const Context& context)
    : Unsupervised(setup, arrays.noise, context), path_sums_(arrays.path_sums), order_(arrays.order) {
  task_.sees_leaves = true;
}

Status Isolation::prepare() {
  const Parameters& p = parameters();
  for (u32 row = 0; row < rows(); ++row) {
    candidates_ += takes_part(row) ? 1U : 0U;
    if (path_sums_ != nullptr) path_sums_[row] = 0;
  }
  drawn_ = minimum(rows_drawn(p.max_samples, rows()), candidates_);
  task_.max_depth = minimum(p.max_depth, depth_for(drawn_));
  if (has_weights()) task_.weight_scale = weights_->scale();
  const u32 bits = p.leaf_bits != 0 ? p.leaf_bits : 16;
  one_ = power_of_two(static_cast<int>(bits));
  const Status status = output_.start(LeafType::score, Link::anomaly, bits);
  // A mean path of the expected length scores 0.5.
  if (status.ok()) output_.writer().set_base(0, 1U << bits);
  return status;
}

void Isolation::draw_rows(u32* counts) {
  Random draws = random();
  Selection selection{drawn_, candidates_};
  const bool all_take_part = !has_weights();
  for (u32 row = 0, end = rows(); row < end; ++row) {
    counts[row] = (all_take_part || takes_part(row)) && selection.takes_next(draws) ? 1 : 0;
  }
  if (has_weights()) weights_->weigh(counts);
}

u32 Isolation::leaf_word(const Samples& /*samples*/, const Node& leaf, u32 /*word*/) {
  const double path = drawn_ == 1 ? 1 : (leaf.depth + expected_path(leaf.rows())) / expected_path(drawn_);
  return static_cast<u32>(nearest_int(path * one_));
}

Status Isolation::finish_tree(NewTree tree) {
  if (path_sums_ != nullptr) {
    for (u32 row = 0; row < rows(); ++row) path_sums_[row] += tree.find_leaf(MatrixRow{&data_.features, row}).word;
  }
  return Ensemble::finish_tree(tree);
}

Status Isolation::finish(Status ending) {
  if (!ending.ok() || path_sums_ == nullptr) return ending;
  for (u32 row = 0, count = 0; row < rows(); ++row) {
    if (takes_part(row)) order_[count++] = row;
  }
  const WeightedValues sums{path_sums_, nullptr, order_, candidates_};
  output_.writer().set_base(0, outlier_threshold(sums, parameters().contamination, output_.trees_done()));
  return ending;
}

}  // namespace sapwood::detail
