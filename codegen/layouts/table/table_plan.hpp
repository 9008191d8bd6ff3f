// The densest encoding of a model for the table layout. Its printer and its cost model both start from this.
//
// A tree is a run of splits in preorder. Each split is a whole number of bytes, with these fields from bit 0 up:
//
//   threshold | selector | left is a leaf | right is a leaf | no leaf: skip; one: its leaf; two: both leaves
//
// The next split is the left child, or the only child that is no leaf. `skip` is the size of the left subtree. If that
// does not fit, it is 0 and the size follows in further bytes.
#pragma once

#include "codegen/prelude/early_exit.hpp"
#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// How a field stands for a value: as an index into a dictionary, or as (value - bias) >> shift.
struct Coding {
  /// Sorted, or empty.
  std::vector<std::int64_t> dictionary;
  std::int64_t bias = 0;
  unsigned shift = 0;
  unsigned bits = 0;

  [[nodiscard]] std::uint32_t encode(std::int64_t value) const;
};

/// A selector is a feature's number, below the flags that not all splits agree on.
struct Selectors {
  unsigned feature_bits = 0;
  /// Masks, or 0 for a flag that is not stored.
  std::uint32_t missing_left = 0;
  std::uint32_t categorical = 0;
  /// Where missing values go, if that flag is not stored.
  bool all_missing_left = false;
  unsigned bits = 0;

  [[nodiscard]] std::uint32_t encode(const Node& node) const;
};

struct TablePlan {
  Selectors selectors;
  /// Whether the first field indexes a dictionary of whole tests, with no selector in the split.
  bool shares_tests = false;
  Coding tests;
  Coding leaves;
  /// The size of a split that has no leaf, one and two.
  std::array<unsigned, 3> split_bytes{};
  unsigned skip_bits = 0;
  /// 0 if every skip fits its field.
  unsigned long_skip_bytes = 0;
  std::size_t node_bytes = 0;

  [[nodiscard]] unsigned flags_at() const { return tests.bits + (shares_tests ? 0 : selectors.bits); }
  [[nodiscard]] unsigned payload_at() const { return flags_at() + 2; }
  /// The walk reads each split as if it had no leaf, so zeros may follow the last.
  [[nodiscard]] unsigned padding() const {
    return split_bytes[0] > split_bytes[2] ? split_bytes[0] - split_bytes[2] : 0;
  }
  [[nodiscard]] bool has_negative_keys() const {
    return (tests.dictionary.empty() ? tests.bias : tests.dictionary[0]) < 0;
  }
  /// What `tests` encodes: the key, or with shared tests the key times 2^32 plus the selector.
  [[nodiscard]] std::int64_t test_of(const Lowered& model, const Node& node) const;
  /// The bytes of the dictionaries of tests and of leaves.
  [[nodiscard]] std::size_t dictionary_bytes() const;
};

TablePlan plan_table(const Lowered& model);

/// The size of each node's subtree in `sizes`. A tree that is one leaf is stored as a split with that leaf twice.
void measure_subtrees(const TablePlan& plan, const EditableTree& tree, std::vector<std::size_t>& sizes);

/// The table layout checks scores early only where that adds little to its size.
EarlyExit table_exit(const Lowered& model);
/// Whether the trees' votes differ in weight.
bool has_tree_weights(const Lowered& model);
/// Whether the trees take the sums in turn.
bool has_tree_outputs(const Lowered& model);

/// Defines @_nodes and, where the model needs them, @_roots, @_weights, @_keys, @_selectors and @_leaf_values.
std::string print_table_data(const Job& job, const TablePlan& plan);

}  // namespace sapwood::codegen
