// Gives each split of a voting tree the test that is best for the whole vote, while the tree's shape and leaves stay.
//
// The trainer chose a test for the deep subtrees that it then grew, and knew nothing of later trees. After pruning, a
// row that comes to a split would get one class on the left and one on the right, and so has a side that it prefers,
// by some amount. The best test is that which sends the most of those amounts the right way.
#pragma once

#include "host/budget/vote_objective.hpp"

namespace sapwood::budget {

class SplitRefitter {
 public:
  /// Only the numeric tests that `ensemble` has now are tried, so a model gets no new feature or threshold to store.
  SplitRefitter(const Ensemble& ensemble, const Matrix& features, VoteObjective& objective);

  /// Whether that takes a modest amount of time and memory.
  static bool is_affordable(const Ensemble& ensemble, std::uint32_t rows);

  /// Goes through a tree that is counted, from the root down, and keeps `leaves` and the objective current.
  void refit(EditableTree& tree, std::vector<std::uint16_t>& leaves);
  /// As Builder::work().
  [[nodiscard]] double work() const { return work_; }

 private:
  struct Test {
    double threshold;
    bool missing_left;
  };

  /// A feature that some split reads. Its bins are: one for missing values, one up to each threshold, and one above.
  struct Column {
    std::uint32_t feature = 0;
    /// By rising threshold. There are none for categories.
    std::vector<Test> tests{};
    std::uint32_t first_bin = 0;
  };

  /// A row at a split.
  struct Visit {
    std::uint32_t row;
    /// The leaf that it reaches.
    std::uint32_t leaf;
    /// The side that it takes, and the leaf that it would reach on the other.
    unsigned side = 0;
    std::uint32_t other_leaf = 0;
  };
  using Visits = std::vector<Visit>;

  static std::vector<Column> columns_of(const Ensemble& ensemble);
  [[nodiscard]] unsigned side_of(const EditableTree& tree, const EditableTree::Node& split, std::size_t row) const;
  [[nodiscard]] std::uint32_t leaf_below(const EditableTree& tree, std::uint32_t node, std::size_t row) const;
  /// Chooses a split's test and passes its `visits` on, to the left and the right child.
  std::array<Visits, 2> refit_split(EditableTree& tree, std::size_t at, Visits visits);
  void choose_test(EditableTree::Node& split, const Visits& visits, const EditableTree& tree);

  VoteObjective& objective_;
  std::vector<Column> columns_;
  /// For each feature that has a column, its number.
  std::vector<std::uint32_t> column_of_;
  /// For each row and column.
  std::vector<float> values_;
  std::vector<std::uint32_t> bins_;
  /// For each bin, by how much the loss of its rows is greater on the left than on the right.
  std::vector<double> costs_;
  double work_ = 0;
};

/// Makes a tree's statistics those of the rows that reach its nodes now, with Gini's impurity.
void recount(EditableTree& tree, RowLeaves leaves, const Targets& targets, std::uint32_t classes);

}  // namespace sapwood::budget
