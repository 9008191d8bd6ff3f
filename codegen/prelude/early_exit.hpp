// When a classifier may stop adding trees, because those that are left cannot change its label.
#pragma once

#include "codegen/lowered/lowered.hpp"

namespace sapwood::codegen {

struct EarlyExit {
  /// `checkpoints` allows the rule for scores, which costs flash. The rule for votes costs next to none.
  EarlyExit(const Lowered& model, bool checkpoints);

  /// Votes: a class that has this many, over half of all there can be, has won. An operating point asks for more.
  /// 0 for other leaves, and where no number would do.
  std::uint64_t majority = 0;
  /// The first tree whose vote can make a majority.
  std::size_t first_decisive = 0;
  /// Nonzero if the leader is tracked vote by vote, in place of a search of all classes at the end: the bits of a
  /// class.
  unsigned leader_bits = 0;

  /// Scores: checkpoint i comes when (i + 1) * period trees are left. The period is a power of two.
  std::size_t period = 1;
  std::size_t n_checkpoints = 0;
  /// For each checkpoint and each sum, the most that those trees can add, plus Lowered::safe_lead().
  std::vector<std::uint64_t> remaining;
};

}  // namespace sapwood::codegen
