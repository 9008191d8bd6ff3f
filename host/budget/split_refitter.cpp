#include "host/budget/split_refitter.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace sapwood::budget {
namespace {

/// A row of which the other trees are this sure has no say, which saves most of the time.
constexpr double least_doubt = 1e-3;

}  // namespace

std::vector<SplitRefitter::Column> SplitRefitter::columns_of(const Ensemble& ensemble) {
  std::map<std::uint32_t, std::map<double, bool>> tests;
  for (const EditableTree& tree : ensemble.trees) {
    for (const EditableTree::Node& node : tree.nodes) {
      if (node.is_leaf()) continue;
      std::map<double, bool>& own = tests[node.feature];
      if (!node.is_categorical()) own.emplace(node.threshold, node.missing_left);
    }
  }
  std::vector<Column> columns;
  std::uint32_t bins = 0;
  for (const auto& [feature, own] : tests) {
    Column& column = columns.emplace_back(Column{.feature = feature, .first_bin = bins});
    for (const auto& [threshold, missing_left] : own) column.tests.push_back({threshold, missing_left});
    bins += static_cast<std::uint32_t>(own.size()) + 2;
  }
  return columns;
}

bool SplitRefitter::is_affordable(const Ensemble& ensemble, std::uint32_t rows) {
  const std::vector<Column> columns = columns_of(ensemble);
  std::uint64_t tests = 0;
  for (const Column& column : columns) tests += column.tests.size();
  std::uint64_t splits = 0;
  for (const EditableTree& tree : ensemble.trees) splits += tree.n_splits();
  const std::uint64_t cells = std::uint64_t{rows} * columns.size();
  return cells <= 1U << 23 && cells * ensemble.trees.size() <= 1U << 27 && splits * tests <= 1U << 27;
}

SplitRefitter::SplitRefitter(const Ensemble& ensemble, const Matrix& features, VoteObjective& objective)
    : objective_(objective), columns_(columns_of(ensemble)), column_of_(features.columns) {
  for (std::uint32_t number = 0; number < columns_.size(); ++number) {
    column_of_[columns_[number].feature] = number;
    costs_.resize(costs_.size() + columns_[number].tests.size() + 2);
  }
  for (std::uint32_t row = 0; row < features.rows; ++row) {
    for (const Column& column : columns_) {
      const float value = values_.emplace_back(features.at<float>(row, column.feature));
      const auto below = std::ranges::lower_bound(column.tests, value, {}, &Test::threshold) - column.tests.begin();
      bins_.push_back(column.first_bin + (std::isnan(value) ? 0 : 1 + static_cast<std::uint32_t>(below)));
    }
  }
}

unsigned SplitRefitter::side_of(const EditableTree& tree, const EditableTree::Node& split, std::size_t row) const {
  const float value = values_[row * columns_.size() + column_of_[split.feature]];
  if (std::isnan(value)) return split.missing_side();
  if (!split.is_categorical()) return static_cast<unsigned>(value > split.threshold);
  const auto category = static_cast<std::uint32_t>(value);
  return (tree.pool[split.set + category / 32] >> category % 32 & 1) != 0 ? 0 : 1;
}

std::uint32_t SplitRefitter::leaf_below(const EditableTree& tree, std::uint32_t node, std::size_t row) const {
  while (!tree.nodes[node].is_leaf()) node = tree.nodes[node].child[side_of(tree, tree.nodes[node], row)];
  return node;
}

void SplitRefitter::choose_test(EditableTree::Node& split, const Visits& visits, const EditableTree& tree) {
  const float factor = objective_.factor_of(tree);
  std::ranges::fill(costs_, 0);
  // The cost of a test is that of the rows which it sends left. It starts as that of the present test.
  double least = 0;
  double at_stake = 0;
  for (const auto& [row, leaf, side, other_leaf] : visits) {
    const std::uint32_t left = tree.nodes[side == 0 ? leaf : other_leaf].leaf;
    const std::uint32_t right = tree.nodes[side == 0 ? other_leaf : leaf].leaf;
    if (left == right) continue;
    const double cost = objective_.rise(row, left, factor) - objective_.rise(row, right, factor);
    if (side == 0) least += cost;
    at_stake += std::abs(cost);
    for (const std::uint32_t bin : std::span(bins_).subspan(row * columns_.size(), columns_.size())) {
      costs_[bin] += cost;
    }
  }
  work_ += static_cast<double>(visits.size() * (40 + columns_.size()) + 2 * costs_.size());
  // Another test must do better by more than the rounding of the sums.
  const double margin = 1e-9 * at_stake;
  for (const Column& column : columns_) {
    const double of_missing = costs_[column.first_bin];
    double of_values = 0;
    for (std::size_t i = 0; i < column.tests.size(); ++i) {
      of_values += costs_[column.first_bin + 1 + i];
      const double cost = of_values + (column.tests[i].missing_left ? of_missing : 0);
      if (cost >= least - margin) continue;
      least = cost;
      split.feature = column.feature;
      split.threshold = column.tests[i].threshold;
      split.missing_left = column.tests[i].missing_left;
    }
  }
}

std::array<SplitRefitter::Visits, 2> SplitRefitter::refit_split(EditableTree& tree, std::size_t at, Visits visits) {
  EditableTree::Node& split = tree.nodes[at];
  for (Visit& visit : visits) {
    visit.side = side_of(tree, split, visit.row);
    visit.other_leaf = leaf_below(tree, split.child[1 - visit.side], visit.row);
  }
  if (!split.is_categorical()) choose_test(split, visits, tree);
  std::array<Visits, 2> passed;
  for (const Visit& visit : visits) {
    const unsigned side = side_of(tree, split, visit.row);
    passed[side].push_back({visit.row, side == visit.side ? visit.leaf : visit.other_leaf});
  }
  return passed;
}

void SplitRefitter::refit(EditableTree& tree, std::vector<std::uint16_t>& leaves) {
  objective_.count(tree, leaves, false);
  std::vector<Visits> visits(tree.nodes.size());
  for (std::uint32_t row = 0; row < leaves.size(); ++row) {
    if (objective_.doubt(row) > least_doubt) visits[0].push_back({row, leaves[row]});
  }
  for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
    if (tree.nodes[at].is_leaf() || visits[at].empty()) continue;
    std::array<Visits, 2> passed = refit_split(tree, at, std::move(visits[at]));
    for (const unsigned side : {0U, 1U}) visits[tree.nodes[at].child[side]] = std::move(passed[side]);
  }
  for (std::size_t row = 0; row < leaves.size(); ++row) {
    leaves[row] = static_cast<std::uint16_t>(leaf_below(tree, 0, row));
  }
  objective_.count(tree, leaves, true);
  work_ += 50.0 * static_cast<double>(leaves.size());
}

void recount(EditableTree& tree, RowLeaves leaves, const Targets& targets, std::uint32_t classes) {
  if (!tree.units) return;
  std::vector<std::uint32_t> rows(tree.nodes.size());
  std::vector<double> weights(tree.nodes.size() * classes);
  for (std::size_t row = 0; row < leaves.size(); ++row) {
    if (targets.weights[row] > 0) ++rows[leaves[row]];
    weights[std::size_t{leaves[row]} * classes + static_cast<std::size_t>(targets.values[row])] += targets.weights[row];
  }
  sum_upwards(tree, rows, 1);
  sum_upwards(tree, weights, classes);
  tree.units = {1, 1};
  for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
    double total = 0;
    double squares = 0;
    for (const double weight : std::span(weights).subspan(at * classes, classes)) {
      total += weight;
      squares += weight * weight;
    }
    const double impurity = total > 0 ? std::max(1 - squares / (total * total), 0.0) : 0;
    tree.nodes[at].statistics = {rows[at], static_cast<float>(total), static_cast<float>(impurity)};
  }
}

}  // namespace sapwood::budget
