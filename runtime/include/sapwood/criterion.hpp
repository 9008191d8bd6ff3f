// The split criteria on their own, to drive or to time without a tree. docs/criterion.md has an example.
#pragma once

#include "sapwood/bytes.hpp"
#include "sapwood/detail/layout.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {

namespace detail {

struct CriterionState;

inline constexpr std::size_t criterion_state_bytes = 384;

struct CriterionLayout {
  bool of_classes = false;
  std::uint32_t quads = 0;
  /// Whether each row has a record of sums. With many classes it is quicker to add a row to its own class alone.
  bool has_records = false;
  std::size_t records = 0, total = 0, left = 0, spare = 0, kept_before = 0, entries = 0;
  std::size_t targets = 0, levels = 0, real_weights = 0, weights = 0;
  std::uint64_t end = 0;
};

constexpr CriterionLayout lay_out_criterion(const Shape& shape, Impurity impurity) {
  CriterionLayout at;
  at.of_classes = impurity == Impurity::gini || impurity == Impurity::entropy;
  at.quads = at.of_classes ? (shape.outputs + 3) / 4 : shape.outputs / 2 + 1;
  at.has_records = !at.of_classes || at.quads <= 2;
  const std::uint64_t record = std::uint64_t{at.quads} * quad_bytes;
  const std::uint64_t targets = std::uint64_t{shape.rows} * (at.of_classes ? 1 : shape.outputs);
  Bump bump(criterion_state_bytes);
  at.records = bump.take(at.has_records ? shape.rows : 0, record);
  at.total = bump.take(record);
  at.left = bump.take(record);
  at.spare = bump.take(record);
  at.kept_before = bump.take(std::uint64_t{shape.rows} + 1, 4);
  at.entries = bump.take(shape.rows, 4);
  at.targets = bump.take(targets, 8);
  at.levels = bump.take(targets, 4);
  at.real_weights = bump.take(shape.weighted ? shape.rows : 0, 8);
  at.weights = bump.take(shape.weighted ? shape.rows : 0, 4);
  at.end = bump.end();
  return at;
}

}  // namespace detail

/// The memory of a Criterion for data of this shape, whose features play no part. SIZE_MAX if none could be enough.
constexpr std::size_t criterion_bytes(const Shape& shape, Impurity impurity) {
  if (shape.rows > max_rows || shape.outputs > format::max_outputs) return SIZE_MAX;
  return static_cast<std::size_t>(
      detail::lesser<std::uint64_t>(detail::lay_out_criterion(shape, impurity).end, SIZE_MAX));
}

/// A figure for each side of a cut.
struct Sides {
  double left = 0;
  double right = 0;
};

/// A node is a list of rows, and a cut is a position in that list: the rows before it go left.
/// This is a handle: all state lies in the memory that start() is lent. All that follows init() needs it to succeed.
class Criterion {
 public:
  /// Checks the targets and weights, which must stay in place. `memory` is 8-byte aligned and holds criterion_bytes().
  Status start(const Dataset& data, Impurity impurity, Bytes memory, Kernel kernel = Kernel::automatic);
  /// Takes a node of at most as many rows as the data has, and resets. Rows may repeat, and may weigh 0.
  Status init(const std::uint32_t* rows, std::uint32_t count);

  /// Puts every row on the right.
  void reset();
  /// Puts every row on the left.
  void reverse_reset();
  /// Moves the cut either way, from whichever is nearest of where it is and the two ends. It stops at the node's end.
  void update(std::uint32_t position);
  [[nodiscard]] std::uint32_t position() const;

  [[nodiscard]] Sides weights() const;
  /// With several outputs, an impurity is the mean over them.
  [[nodiscard]] double node_impurity() const;
  /// 0 for a side with no weight.
  [[nodiscard]] Sides children_impurity() const;
  /// Writes each class's part of the node's weight, or each output's mean.
  void node_value(double* out) const;

  /// The score by which the splitters rank a node's cuts. It rises with improvement(), and costs less.
  /// Both are -infinity where a side has no weight, or under Poisson's criterion a mean of 0.
  [[nodiscard]] double proxy_improvement() const;
  /// The fall in impurity, times the node's part of all the data's weight.
  [[nodiscard]] double improvement() const;

 private:
  detail::CriterionState* state_ = nullptr;
};

}  // namespace sapwood
