// What follows from a shape and parameters: how many features a node draws, and how large a tree can get.
#pragma once

#include "sapwood/detail/check_parameters.hpp"

namespace sapwood::detail {

template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

/// The bits that `x` needs; 0 for 0.
constexpr std::uint32_t bit_width(std::uint32_t x) {
  return x == 0 ? 0 : 32 - static_cast<std::uint32_t>(__builtin_clz(x));
}

constexpr std::uint32_t features_drawn(Amount amount, std::uint32_t features) {
  std::uint32_t count = 0;
  switch (amount.rule) {
    case Amount::Rule::count: count = static_cast<std::uint32_t>(amount.value); break;
    case Amount::Rule::fraction: count = static_cast<std::uint32_t>(amount.value * features); break;
    case Amount::Rule::log2: count = bit_width(features) - 1; break;
    case Amount::Rule::sqrt:
      while ((count + 1) * (count + 1) <= features) ++count;
  }
  return lesser(greater<std::uint32_t>(count, 1), features);
}

constexpr std::uint32_t rows_drawn(Amount amount, std::uint32_t rows) {
  const double count = amount.rule == Amount::Rule::count ? amount.value : amount.value * rows;
  return greater<std::uint32_t>(static_cast<std::uint32_t>(count), 1);
}

/// An isolation tree is no deeper than a balanced tree of its rows.
constexpr std::uint32_t isolation_depth(std::uint32_t rows) { return bit_width(greater<std::uint32_t>(rows, 2) - 1); }

constexpr bool is_second_order(const Parameters& p) {
  return p.kind == Kind::boost && p.task == Task::classify && (p.second_order || p.l2_regularization > 0);
}

/// Whether trees get weights other than the counts of a draw.
constexpr bool is_weighted(const Shape& shape, const Parameters& p) {
  return shape.weighted || p.class_weight != ClassWeight::none || p.kind == Kind::adaboost || is_second_order(p);
}

/// Whether the trees themselves count classes. A boosted classifier's trees fit gradients.
constexpr bool counts_classes(const Parameters& p) { return p.task == Task::classify && p.kind != Kind::boost; }

/// Whether a tree is grown whole before any of it is written.
constexpr bool is_recorded(const Parameters& p) { return p.max_leaf_nodes != unlimited || p.ccp_alpha > 0; }

/// Whether the splitter that works in place is the one for 8-bit features and labels.
constexpr bool counts_bytes(const Shape& shape, const Parameters& p) {
  return shape.bytes && !shape.categorical && counts_classes(p) && p.splitter == Splitter::best;
}

/// The limits of one tree.
struct Extent {
  std::uint32_t features_drawn = 0;
  /// The classes or outputs that a tree keeps sums of.
  std::uint32_t values = 0;
  std::uint32_t rows = 0;
  std::uint32_t depth = 0;
  std::uint32_t leaves = 0;
  /// The 16-byte quads of a record of sums: a weight for each class and a row count, or a weight, a row count and
  /// a 64-bit sum for each output.
  std::uint32_t record_quads = 0;
};

constexpr Extent extent_of(const Shape& shape, const Parameters& p) {
  Extent e;
  e.features_drawn = features_drawn(p.max_features, shape.features);
  e.values = p.kind == Kind::boost ? 1 : shape.outputs;
  e.rows = lesser(shape.rows, rows_drawn(p.max_samples, shape.rows));
  e.depth = p.kind == Kind::isolation ? lesser(p.max_depth, isolation_depth(e.rows)) : p.max_depth;
  // AdaBoost regression counts each draw of a row towards a leaf's size.
  const bool leaf_rows_known = p.min_samples_leaf.rule == Amount::Rule::count && p.kind != Kind::adaboost;
  e.leaves = leaf_rows_known ? e.rows / static_cast<std::uint32_t>(p.min_samples_leaf.value) : e.rows;
  e.leaves = greater<std::uint32_t>(lesser(e.leaves, p.max_leaf_nodes), 1);
  if (e.depth < 31) e.leaves = lesser(e.leaves, std::uint32_t{1} << e.depth);
  e.record_quads = counts_classes(p) ? e.values / 4 + 1 : e.values / 2 + 1;
  return e;
}

constexpr std::uint64_t max_tree_bytes(const Shape& shape, const Parameters& p, const Extent& e) {
  const std::uint64_t splits = e.leaves - 1;
  std::uint64_t pool_words = shape.categorical ? splits * format::category_words : 0;
  if (p.task == Task::regress && e.values > 1) pool_words += std::uint64_t{e.leaves} * e.values;
  if (p.task == Task::classify && is_bagged(p.kind) && p.voting == Voting::soft) {
    // A mixed leaf holds a count, and a word for each of its classes. A constraint can mix a leaf of one row.
    const std::uint64_t votes = std::uint64_t{e.leaves} * e.values;
    pool_words += e.leaves + (p.monotonic_cst != nullptr ? votes : lesser<std::uint64_t>(votes, e.rows));
  }
  return sizeof(format::TreeHeader) + splits * sizeof(format::Split) + pool_words * 4;
}

}  // namespace sapwood::detail
