// The code between the trees, which the if-else and table layouts share: adding leaves up, and stopping early.
#pragma once

#include "codegen/prelude/early_exit.hpp"
#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// C expressions for one tree.
struct TreeTerms {
  /// The leaf that the row reaches: a float for LeafForm::real, otherwise a uint32_t.
  std::string leaf;
  std::string number;
  std::string output;
  std::string weight;
};

class Accumulator {
 public:
  Accumulator(const Job& job, const EarlyExit& exit) : job_(job), exit_(exit) {}

  /// A statement for @_sum_trees.
  [[nodiscard]] std::string add(const TreeTerms& tree) const;
  /// Statements for @_find_class. If `decisive`, they return a class that has gained a majority.
  [[nodiscard]] std::string add_for_class(const TreeTerms& tree, bool decisive) const;
  /// A statement for @_find_class that returns if `condition` holds and the label is decided at that checkpoint.
  [[nodiscard]] std::string check(const std::string& checkpoint, const std::string& condition = "") const;

  /// Whether @_find_class gains anything over @_sum_trees.
  [[nodiscard]] bool finds_class() const { return exit_.majority != 0 || exit_.n_checkpoints != 0; }

  /// Defines the two functions around those statements. Both start with `prologue`.
  [[nodiscard]] LayoutCode functions(const std::string& prologue, const std::string& adds,
                                     const std::string& adds_for_class) const;

 private:
  [[nodiscard]] bool has_one_sum() const;
  [[nodiscard]] std::string support() const;
  [[nodiscard]] std::string find_class(const std::string& prologue, const std::string& adds) const;

  const Job& job_;
  const EarlyExit& exit_;
};

}  // namespace sapwood::codegen
