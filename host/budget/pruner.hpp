// Shrinks a whole ensemble: refits each tree's leaves to what the others leave over, and removes the splits and trees
// that do the least for the ensemble's loss.
#pragma once

#include "host/budget/split_refitter.hpp"

namespace sapwood::budget {

class Pruner {
 public:
  /// Whether node numbers fit RowLeaves, and those of all trees take a modest amount of memory.
  static bool can_hold(const Ensemble& ensemble, std::uint32_t rows);

  /// `ensemble` has not been edited yet, and `features` are the objective's rows.
  Pruner(Ensemble& ensemble, const Matrix& features, Objective& objective, bool drops_trees);

  /// Gives the leaves of each tree in turn their best values.
  void refit();
  /// Gives the splits of each tree in turn their best tests. refit() must follow.
  void refit_splits(SplitRefitter& refitter, const Targets& targets);
  /// After refit(), removes at least `fraction` of all splits. Returns false if none is left to remove.
  bool prune(double fraction);

 private:
  struct Member {
    std::vector<std::uint16_t> leaves;
    std::vector<BestLeaf> choices;
  };

  /// The best subtree below a node, at some price for a split.
  struct Subtree {
    double worth;
    std::uint32_t splits;
  };

  void weigh(std::size_t tree, double price, std::vector<Subtree>& subtrees) const;
  [[nodiscard]] std::size_t splits_at(double price) const;
  void cut(std::size_t tree, const std::vector<Subtree>& subtrees);
  void adopt(std::size_t tree, std::span<const BestLeaf> choices);
  void drop_bare_stages();

  Ensemble& ensemble_;
  Objective& objective_;
  bool drops_trees_;
  /// One for each tree.
  std::vector<Member> members_;
};

}  // namespace sapwood::budget
