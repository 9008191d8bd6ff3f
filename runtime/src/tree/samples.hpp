// The rows that a tree is grown on, with their weights and targets as integers.
#pragma once

#include "sapwood/data.hpp"
#include "tree/node.hpp"

namespace sapwood::detail {

struct Samples {
  /// A row's number in the low bits, and how often it was drawn in the rest. Each node owns a run of them.
  u32* entries = nullptr;
  u32 row_bits = 0;
  u32 row_mask = 0;

  /// By row. Both are null if the counts are the weights. A node's integer weights add up to less than 2^31.
  const double* real_weights = nullptr;
  u32* weights = nullptr;
  /// The function of that name below. Only code that sets real weights names it, so that only such code links it.
  void (*refresh_weights)(const Samples&, Node&) = nullptr;

  /// Labels, or the values to fit.
  Matrix targets;
  /// For values, by row and output: (target - a centre) / Node::target_unit, rounded, and at most 2^30 in size.
  i32* levels = nullptr;
  /// Whether that centre is 0, as Poisson's criterion and L2 regularisation need.
  bool uncentred = false;

  void set_rows(u32 rows) {
    row_bits = bit_width(rows - 1);
    row_mask = (u32{1} << row_bits) - 1;
  }
  /// Turns a count for each of `rows` rows into the entries of those that were drawn, and returns their number.
  [[nodiscard]] u32 pack(u32 rows) const {
    u32 size = 0;
    for (u32 row = 0; row < rows; ++row) {
      if (entries[row] != 0) entries[size++] = entries[row] << row_bits | row;
    }
    return size;
  }
  [[nodiscard]] u32 row(u32 position) const { return entries[position] & row_mask; }
  [[nodiscard]] u32 weight(u32 position) const {
    return weights != nullptr ? weights[row(position)] : entries[position] >> row_bits;
  }

  /// Calls `visit(position - begin, row, weight)` for each position up to `end`, in a loop that holds all in registers.
  template <class Visit>
  [[gnu::always_inline]] void for_each(u32 begin, u32 end, Visit visit) const {
    const u32* at = entries + begin;
    const std::size_t count = end - begin;
    const u32 mask = row_mask;
    if (const u32* by_row = weights; by_row != nullptr) {
      for (std::size_t i = 0; i < count; ++i) visit(i, at[i] & mask, by_row[at[i] & mask]);
    } else {
      const u32 shift = row_bits;
      for (std::size_t i = 0; i < count; ++i) visit(i, at[i] & mask, at[i] >> shift);
    }
  }
};

/// Scales a node's real weights to integers if it is the root, or if little of their precision is left.
void refresh_weights(const Samples& samples, Node& node);

/// Likewise for its targets. Returns whether they differ at all.
bool refresh_levels(const Samples& samples, Node& node);

/// What a regression node's rows add up to, for one output.
struct Moments {
  double weight;
  /// Of the targets, and of the levels.
  double mean;
  double mean_level;
  /// Of the levels.
  double variance;
};

Moments moments_of(const Samples& samples, const Node& node, u32 output);

/// An output's mean, to 2^-30 of its own range. The levels' one scale may be far too coarse for a narrow output.
double mean_of(const Samples& samples, const Node& node, u32 output);

/// The impurity of a regression node, in units of Node::target_unit (squared, unless it is Poisson's).
double squared_error_of(const Samples& samples, const Node& node);
double poisson_deviance_of(const Samples& samples, const Node& node);

}  // namespace sapwood::detail
