// What the losses share whose leaves are Newton steps. A leaf's rows come in any order, so they are added as integers.
#pragma once

#include "base/math.hpp"
#include "sapwood/train/losses/losses.hpp"
#include "train/data/share_rows.hpp"

namespace sapwood::detail {

/// Second-order gains are those of least squares on gradient / curvature, weighted by the curvature, which is the
/// loss's second derivative. The floor keeps one row's quotient from using up the range of the tree's quantised
/// targets.
template <class Real, class Curvature>
void divide_by_curvatures(const BoostState& state, Real* gradients, RowRun rows, const Curvature& curvature) {
  if (state.curvatures == nullptr) return;
  for (u32 row = rows.begin; row < rows.end; ++row) {
    const Real size = maximum(gradients[row], -gradients[row]);
    const Real floored = maximum(curvature(row), maximum(size / 1024, static_cast<Real>(1e-16)));
    state.curvatures[row] = state.weight(row) * floored;
    gradients[row] /= floored;
  }
}

inline double bounded_step(const BoostState& state, const Node& leaf, double gradient, double curvature) {
  const double limit = max_score_step / state.parameters->learning_rate;
  return clamp(clamp(gradient / maximum(curvature, 1e-280), leaf.least, leaf.greatest), -limit, limit);
}

struct NewtonSums {
  i64 gradient = 0;
  i64 curvature = 0;
};

/// Adds up `add(sums, row, weight)` over a leaf.
template <class Add>
NewtonSums add_up_leaf(const Samples& samples, const Node& leaf, const Add& add) {
  const auto of_run = [&](RowRun run) {
    NewtonSums sums;
    samples.for_each(run.begin, run.end, [&](std::size_t /*i*/, u32 row, u32 weight) { add(sums, row, weight); });
    return sums;
  };
  return merge_rows(samples.threads, {leaf.begin, leaf.end}, of_run, [](NewtonSums& all, const NewtonSums& one) {
    all = {all.gradient + one.gradient, all.curvature + one.curvature};
  });
}

/// The greatest size of a leaf's values, as their bits, which sort like them.
template <class Bits, class Real>
Real greatest_in_leaf(const Samples& samples, const Node& leaf, const Real* values) {
  const auto of_run = [&](RowRun run) {
    Bits most = 0;
    for (u32 i = run.begin; i < run.end; ++i) most = maximum<Bits>(most, bit_cast<Bits>(values[samples.row(i)]) << 1);
    return most;
  };
  const auto merge = [](Bits& all, Bits one) { all = maximum(all, one); };
  return bit_cast<Real>(merge_rows(samples.threads, {leaf.begin, leaf.end}, of_run, merge) >> 1);
}

/// For gradients that divide_by_curvatures() has divided, and which are so at most 2^10.
template <class Real>
double second_order_step(const BoostState& state, const Real* quotients, const Samples& samples, const Node& leaf) {
  const double* curvatures = state.curvatures;
  const int bits = minimum(51 - static_cast<int>(bit_width(leaf.rows())), 39);
  const double scale = power_of_two(bits - exponent_of(greatest_in_leaf<u64>(samples, leaf, curvatures)));
  const NewtonSums sums = add_up_leaf(samples, leaf, [=](NewtonSums& to, u32 row, u32 /*weight*/) {
    const double curvature = curvatures[row] * scale;
    to.gradient += nearest_long(curvature * quotients[row]);
    to.curvature += nearest_long(curvature);
  });
  return bounded_step(state, leaf, static_cast<double>(sums.gradient) / scale,
                      static_cast<double>(sums.curvature) / scale + state.l2);
}

/// A classifier's step. A row's curvature is `factor` x `curvature(size of its gradient)`, which is at most that size.
template <class Curvature>
double class_step(const BoostState& state, const Samples& samples, const Node& leaf, const Curvature& curvature,
                  double factor = 1) {
  const float* gradients = state.class_gradients;
  if (state.curvatures != nullptr) return second_order_step(state, gradients, samples, leaf);
  const int exponent = maximum(exponent_of(greatest_in_leaf<u32>(samples, leaf, gradients)), -96);
  const auto scale = static_cast<float>(power_of_two(30 - exponent));
  const NewtonSums sums = add_up_leaf(samples, leaf, [=](NewtonSums& to, u32 row, u32 weight) {
    const i64 times = static_cast<i32>(weight);
    to.gradient += times * static_cast<i32>(gradients[row] * scale);
    to.curvature += times * static_cast<i32>(curvature(__builtin_fabsf(gradients[row])) * scale);
  });
  return bounded_step(state, leaf, static_cast<double>(sums.gradient), static_cast<double>(sums.curvature) * factor);
}

/// Writes the log of each class's share of the weight, less their mean; or for two classes the one log of odds.
void initial_log_odds(const BoostState& state, u32 classes, double* scores);

/// Writes the rows' labels where their gradients will be, so that the loop which makes those reads one type.
void load_labels(const BoostState& state, RowRun rows);

/// With two classes: 1 for the second, and -1 for the first.
inline float sign_of(float label) { return 2 * label - 1; }

}  // namespace sapwood::detail
