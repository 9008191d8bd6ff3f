#include "host/budget/vote_objective.hpp"

#include <algorithm>
#include <cmath>

#include "base/math.hpp"

namespace sapwood::budget {
namespace {

/// The log odds that a vote of weight 1 stands for. The more trees, the less each knows that the others do not.
double log_odds_of_vote(const Ensemble& ensemble, double regularisation) {
  double votes = 0;
  for (const EditableTree& tree : ensemble.trees) votes += tree.weight;
  const double unanimous = 1.2 * std::sqrt(static_cast<double>(ensemble.trees.size()) / regularisation) *
                           detail::log(std::max<double>(ensemble.header().n_outputs, 2));
  // Beyond this, the odds could pass float32's range.
  return std::min(unanimous, 60.0) / votes;
}

}  // namespace

VoteObjective::VoteObjective(const Ensemble& ensemble, const Targets& targets, double regularisation)
    : targets_(targets),
      classes_(ensemble.header().n_outputs),
      log_odds_(log_odds_of_vote(ensemble, regularisation)),
      odds_(targets.values.size() * classes_, 1),
      totals_(targets.values.size(), static_cast<double>(classes_)) {}

void VoteObjective::count(const EditableTree& tree, RowLeaves leaves, bool in) {
  const float factor = in ? factor_of(tree) : 1 / factor_of(tree);
  for (std::size_t row = 0; row < leaves.size(); ++row) scale(row, tree.nodes[leaves[row]].leaf, factor);
}

void VoteObjective::change(const EditableTree& tree, RowLeaves leaves, std::span<const BestLeaf> choices) {
  const float factor = factor_of(tree);
  for (std::size_t row = 0; row < leaves.size(); ++row) {
    const std::uint32_t from = tree.nodes[leaves[row]].leaf;
    const std::uint32_t to = choices[leaves[row]].word;
    if (from == to) continue;
    scale(row, from, 1 / factor);
    scale(row, to, factor);
  }
}

std::vector<BestLeaf> VoteObjective::assess(const EditableTree& tree, RowLeaves leaves) {
  const float factor = factor_of(tree);
  // The rise in loss for each node and class, over c - 1.
  std::vector<float> rises(tree.nodes.size() * classes_);
  for (std::size_t row = 0; row < leaves.size(); ++row) {
    add_row(row, tree.nodes[leaves[row]].leaf, 1 / factor, &rises[leaves[row] * classes_]);
  }
  sum_upwards(tree, rises, classes_);
  std::vector<BestLeaf> choices(tree.nodes.size());
  for (std::size_t at = 0; at < choices.size(); ++at) {
    const float* first = &rises[at * classes_];
    const float* best = std::min_element(first, first + classes_);
    // A leaf that no row reaches keeps its class.
    if (tree.nodes[at].is_leaf() && first[tree.nodes[at].leaf] == *best) best = first + tree.nodes[at].leaf;
    choices[at] = {static_cast<std::uint32_t>(best - first), static_cast<double>((1 - factor) * *best)};
  }
  return choices;
}

float VoteObjective::factor_of(const EditableTree& tree) const {
  return static_cast<float>(detail::exp(log_odds_ * tree.weight));
}

void VoteObjective::scale(std::size_t row, std::uint32_t label, float factor) {
  float& odds = odds_[row * classes_ + label];
  totals_[row] -= odds;
  totals_[row] += odds *= factor;
}

/// `inverse` is 1/c, and `voted` is the tree's own vote, which is taken out.
void VoteObjective::add_row(std::size_t row, std::uint32_t voted, float inverse, float* rises) {
  float* odds = &odds_[row * classes_];
  const auto label = static_cast<std::size_t>(targets_.values[row]);
  const float with_vote = odds[voted];
  odds[voted] *= inverse;
  const double total = totals_[row] - with_vote + odds[voted];
  const float right = odds[label];
  odds[label] = static_cast<float>(right - total) * inverse;
  const auto weight = static_cast<float>(targets_.weights[row] / total);
  for (std::size_t k = 0; k < classes_; ++k) rises[k] += weight * odds[k];
  odds[label] = right;
  odds[voted] = with_vote;
}

}  // namespace sapwood::budget
