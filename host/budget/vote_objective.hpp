// The loss of trees whose leaves each name one class: the log loss of a softmax of the votes.
//
// A row's odds for a class are e^(its votes, scaled), so a tree's vote multiplies them by a factor c. If the other
// trees give the classes the shares p, a vote for the wrong class k raises the loss by about (c - 1) p[k], and a vote
// for the right class y lowers it by about (1 - 1/c) (1 - p[y]). Rows that are already safe thus count for little.
#pragma once

#include "host/budget/objective.hpp"

namespace sapwood::budget {

class VoteObjective final : public Objective {
 public:
  /// A `regularisation` above 1 makes the softmax flatter, so that the hardest rows count for less.
  VoteObjective(const Ensemble& ensemble, const Targets& targets, double regularisation);

  void count(const EditableTree& tree, RowLeaves leaves, bool in) override;
  void change(const EditableTree& tree, RowLeaves leaves, std::span<const BestLeaf> choices) override;
  std::vector<BestLeaf> assess(const EditableTree& tree, RowLeaves leaves) override;

  /// The tree's c.
  [[nodiscard]] float factor_of(const EditableTree& tree) const;
  /// 1 - p[y], by the trees that are counted.
  [[nodiscard]] double doubt(std::size_t row) const {
    return 1 - odds_[row * classes_ + static_cast<std::size_t>(targets_.values[row])] / totals_[row];
  }
  /// The rise in loss, over c - 1, if a tree that is not counted gives the row `label`. `factor` is its c.
  [[nodiscard]] double rise(std::size_t row, std::uint32_t label, float factor) const {
    const double share = odds_[row * classes_ + label] / totals_[row];
    return targets_.weights[row] * (label == targets_.values[row] ? (share - 1) / factor : share);
  }

 private:
  void scale(std::size_t row, std::uint32_t label, float factor);
  void add_row(std::size_t row, std::uint32_t voted, float inverse, float* rises);

  const Targets& targets_;
  std::size_t classes_;
  double log_odds_;
  std::vector<float> odds_;
  std::vector<double> totals_;
};

}  // namespace sapwood::budget
