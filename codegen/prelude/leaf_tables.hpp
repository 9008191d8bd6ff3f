// The narrowest storage for the leaves that live in a table of their own: runs of votes, and rows of reals.
#pragma once

#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// A vote's head is its class, above a bit that ends the run. Its amount lies above that, which is the quickest to
/// add. The table layout keeps it in a second array if that takes fewer bytes.
struct VoteStorage {
  VoteStorage(const Lowered& model, bool saves_flash);

  unsigned head_bits;
  unsigned head_bytes;
  /// 0 if the amount is with the head.
  unsigned amount_bytes = 0;
};

/// Reals on a power-of-two grid are stored as small integers.
struct RealStorage {
  explicit RealStorage(const Lowered& model);

  unsigned bytes = 4;
  /// Of the grid, if `bytes` is under 4.
  int exponent = 0;
};

/// Defines the table and @_add_leaf, if the model's leaves need them.
std::string print_leaf_table(const Job& job);

}  // namespace sapwood::codegen
