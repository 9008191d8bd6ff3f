// An ensemble's loss on its training rows, kept current while one tree after another changes.
#pragma once

#include <memory>
#include <span>

#include "host/budget/draft.hpp"
#include "sapwood/data.hpp"

namespace sapwood::budget {

/// The node that each training row reaches in one tree.
using RowLeaves = std::span<const std::uint16_t>;

/// The best leaf for a node's rows while all other trees stay as they are, and by how much it lowers the loss.
struct Choice {
  std::uint32_t word = 0;
  double worth = 0;
};

/// It starts with none of the trees counted.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Counts the tree in, or out.
  virtual void count(const DraftTree& tree, RowLeaves leaves, bool in) = 0;
  /// Gives the leaves of a tree that is counted the words that `choices` has for their nodes.
  virtual void change(const DraftTree& tree, RowLeaves leaves, std::span<const Choice> choices) = 0;
  /// A choice for each node of a tree that is counted.
  virtual std::vector<Choice> assess(const DraftTree& tree, RowLeaves leaves) = 0;
};

struct Targets {
  /// A class number or a value for each row.
  std::vector<double> values;
  /// Their mean is 1.
  std::vector<double> weights;
};

/// For trees whose leaves each name one class: the log loss of a softmax of the votes.
/// A `restraint` above 1 makes the softmax flatter, so that the hardest rows count for less.
std::unique_ptr<Objective> vote_objective(const Draft& draft, const Targets& targets, double restraint);

/// For boosting: squared error or log loss, and a ridge penalty on the leaves in proportion to `restraint`.
/// Leaves stay on the draft's grid, and within `width` bits unless that is 0.
std::unique_ptr<Objective> score_objective(const Draft& draft, const Targets& targets, double restraint,
                                           unsigned width);

/// `sums` has `width` numbers for each node. Those of each split become the totals of its children's.
template <class Number>
void sum_upwards(const DraftTree& tree, std::vector<Number>& sums, std::size_t width) {
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    const std::size_t left = tree.nodes[at].left;
    for (std::size_t k = 0; left != 0 && k < width; ++k) {
      sums[at * width + k] = sums[left * width + k] + sums[(left + 1) * width + k];
    }
  }
}

}  // namespace sapwood::budget
