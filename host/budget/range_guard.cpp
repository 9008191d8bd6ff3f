#include "host/budget/range_guard.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/math.hpp"
#include "host/budget/contrast.hpp"
#include "host/budget/validation.hpp"
#include "host/window/sensitivity.hpp"

namespace sapwood::budget {
namespace {

/// The margins that are tried are the powers of two from 1/4 to 1,024.
constexpr int least_margin_exponent = -2;
constexpr int greatest_margin_exponent = 10;

double normal_weight(const Sample& sample, std::uint32_t row) {
  return sample.targets().values[row] == 0 ? sample.targets().weights[row] : 0;
}

/// Of a feature's values in the normal rows. Absent if there are none.
std::optional<std::pair<double, double>> normal_range(const Sample& sample, std::uint32_t column) {
  double least = INFINITY;
  double greatest = -INFINITY;
  for (std::uint32_t row = 0; row < sample.rows(); ++row) {
    const auto value = sample.data().features.at<double>(row, column);
    if (normal_weight(sample, row) == 0 || !std::isfinite(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return least <= greatest ? std::optional(std::pair(least, greatest)) : std::nullopt;
}

/// Round thresholds are shared between features, and so take less flash: 40 to 100 with a reach of 15 gives 24 to 120.
std::pair<double, double> widen(double least, double greatest, double reach) {
  const double grid = std::ldexp(1.0, detail::exponent_of(reach));
  return {grid * std::floor((least - reach) / grid), grid * std::ceil((greatest + reach) / grid)};
}

std::pair<std::int64_t, std::int64_t> leaf_span(const EditableTree& tree) {
  std::pair<std::int64_t, std::int64_t> span{INT32_MAX, INT32_MIN};
  for_each_leaf(tree, [&](std::uint32_t leaf) {
    span.first = std::min<std::int64_t>(span.first, static_cast<std::int32_t>(leaf));
    span.second = std::max<std::int64_t>(span.second, static_cast<std::int32_t>(leaf));
  });
  return span;
}

/// A leaf of the first tree that outscores every row that reaches its other leaves, whatever the other trees say.
std::uint32_t alarming_leaf(const std::vector<EditableTree>& trees) {
  std::int64_t leaf = leaf_span(trees[0]).first + 1;
  for (const EditableTree& tree : trees) {
    const auto [least, greatest] = leaf_span(tree);
    leaf += greatest - least;
  }
  return static_cast<std::uint32_t>(std::min<std::int64_t>(leaf, INT32_MAX));
}

}  // namespace

RangeGuard::RangeGuard(const Sample& training, const Description& description, Element input, double margin)
    : margin_(margin) {
  const bool has_windows = training.windows() != nullptr;
  if (has_windows) window_features_ = training.windows()->front_end.features;
  const auto [lowest, highest] = range_of_type(input);
  for (std::uint32_t column = 0; column < training.data().features.columns; ++column) {
    if (has_windows ? !is_basic(window_features_[column]) : !description.features[column].categories.empty()) continue;
    const auto range = normal_range(training, column);
    if (!range) continue;
    const auto [least, greatest] = *range;
    // A feature that has not varied gets the width 1, or its own size if that is more.
    const double width = greatest > least ? greatest - least : std::max(std::abs(least), 1.0);
    using Float = std::numeric_limits<float>;
    auto [low, high] =
        widen(least, greatest, std::max(margin * width, std::abs(least) * Float::epsilon() * 4 + Float::min()));
    // A stuck channel has the deviation 0.
    if (has_windows && window_features_[column].family() == format::Family::deviation && least > 0)
      low = std::max(low, 0.0);
    const bool allows_missing = has_windows || description.features[column].range.value_or(FeatureRange{}).has_missing;
    if (low >= lowest) bounds_.push_back({column, static_cast<float>(low), false, allows_missing});
    if (high < highest) bounds_.push_back({column, static_cast<float>(high), true, allows_missing});
  }
}

std::optional<RangeGuard> RangeGuard::narrowest(const Validation& validation, const Description& description,
                                                Element input, double rate) {
  double total = 0;
  for (const Validation::Fold& fold : validation.folds()) {
    for (std::uint32_t row = 0; row < fold.held_out.rows(); ++row) total += normal_weight(fold.held_out, row);
  }
  for (int exponent = least_margin_exponent; exponent <= greatest_margin_exponent; ++exponent) {
    const double margin = std::ldexp(1.0, exponent);
    double outside = 0;
    for (const Validation::Fold& fold : validation.folds()) {
      outside += RangeGuard(fold.training, description, input, margin).weight_outside(fold.held_out);
    }
    if (outside <= rate * total) return RangeGuard(validation.all(), description, input, margin);
  }
  return std::nullopt;
}

double RangeGuard::weight_outside(const Sample& rows) const {
  double weight = 0;
  for (std::uint32_t row = 0; row < rows.rows(); ++row) {
    const auto is_passed = [&](const Bound& bound) {
      const auto value = rows.data().features.at<float>(row, bound.column);
      return std::isnan(value) ? !bound.allows_missing : (value > bound.threshold) == bound.is_upper;
    };
    if (std::ranges::any_of(bounds_, is_passed)) weight += normal_weight(rows, row);
  }
  return weight;
}

std::vector<RangeGuard::Bound> RangeGuard::bounds_for(const Model& model) const {
  const std::optional<FrontEnd> front_end = front_end_of(model);
  if (!front_end) return bounds_;
  const std::vector<format::Feature>& features = front_end->features;
  std::vector<Bound> bounds;
  for (Bound bound : bounds_) {
    const auto found = std::find(features.begin(), features.end(), window_features_[bound.column]);
    bound.column = static_cast<std::uint32_t>(found - features.begin());
    if (found != features.end()) bounds.push_back(bound);
  }
  return bounds;
}

ModelBytes RangeGuard::add_to(const Model& boosted) const {
  std::vector<EditableTree> trees;
  for (const AnnotatedTree& tree : annotated_trees(boosted)) trees.emplace_back(tree);
  const EditableTree::Node alarm{.leaf = alarming_leaf(trees)};
  const std::vector<Bound> bounds = bounds_for(boosted);

  // Each bound is a split and its leaf. The split's other child is the next bound, and after the last the old root.
  std::vector<EditableTree::Node> nodes;
  for (const Bound& bound : bounds) {
    const auto at = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back({.threshold = bound.threshold,
                     .feature = bound.column,
                     .missing_left = bound.is_upper == bound.allows_missing,
                     .child = {bound.is_upper ? at + 2 : at + 1, bound.is_upper ? at + 1 : at + 2},
                     .statistics = trees[0].nodes[0].statistics});
    nodes.push_back(alarm);
  }
  const auto root = static_cast<std::uint32_t>(nodes.size());
  for (EditableTree::Node node : trees[0].nodes) {
    if (!node.is_leaf()) node.child = {root + node.child[0], root + node.child[1]};
    nodes.push_back(node);
  }
  trees[0].nodes = std::move(nodes);
  trees[0].compact();

  ModelComposer composer(boosted);
  for (const EditableTree& tree : trees) composer.add(tree);
  return std::move(composer).finish();
}

}  // namespace sapwood::budget
