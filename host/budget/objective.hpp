// An ensemble's loss on its training rows, kept current while one tree after another changes.
#pragma once

#include <memory>
#include <span>

#include "host/budget/ensemble.hpp"
#include "sapwood/data.hpp"

namespace sapwood::budget {

/// The node that each training row reaches in one tree.
using RowLeaves = std::span<const std::uint16_t>;

/// The best leaf for a node's rows while all other trees stay as they are, and by how much it lowers the loss.
struct BestLeaf {
  std::uint32_t word = 0;
  double worth = 0;
};

/// It starts with none of the trees counted.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Counts the tree in, or out.
  virtual void count(const EditableTree& tree, RowLeaves leaves, bool in) = 0;
  /// Gives the leaves of a tree that is counted the words that `choices` has for their nodes.
  virtual void change(const EditableTree& tree, RowLeaves leaves, std::span<const BestLeaf> choices) = 0;
  /// A choice for each node of a tree that is counted.
  virtual std::vector<BestLeaf> assess(const EditableTree& tree, RowLeaves leaves) = 0;
};

struct Targets {
  /// A class number or a value for each row.
  std::vector<double> values;
  /// Their mean is 1.
  std::vector<double> weights;
};

/// For boosting: squared error or log loss, and a ridge penalty on the leaves in proportion to `regularisation`.
/// Leaves stay on the ensemble's grid, and within `width` bits unless that is 0.
std::unique_ptr<Objective> score_objective(const Ensemble& ensemble, const Targets& targets, double regularisation,
                                           unsigned width);

/// `sums` has `width` numbers for each node. Those of each split become the totals of its children's.
template <class Number>
void sum_upwards(const EditableTree& tree, std::vector<Number>& sums, std::size_t width) {
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    if (tree.nodes[at].is_leaf()) continue;
    const auto [left, right] = tree.nodes[at].child;
    for (std::size_t k = 0; k < width; ++k) {
      sums[at * width + k] = sums[left * width + k] + sums[right * width + k];
    }
  }
}

}  // namespace sapwood::budget
