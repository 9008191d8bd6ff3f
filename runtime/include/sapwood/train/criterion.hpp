// The split criteria on their own, to drive or to time without a tree. docs/criterion.md has an example.
#pragma once

#include "sapwood/simd/kernel.hpp"
#include "sapwood/train/data/row_weights.hpp"
#include "sapwood/train/search/cut_scan.hpp"

namespace sapwood {

namespace detail {

/// The parts of the trainer that a Criterion drives. A node's rows are copied, but for those of weight 0, and the copy
/// is treated as a tree's root.
struct CriterionState {
  struct Arrays {
    RowWeights::Arrays weights;
    Samples samples;
    Scratch scratch;
    /// The node's labels, or else its targets.
    u16* labels;
    double* targets;
    /// For each position of the cut, how many rows before it were kept.
    u32* kept_before;
    /// 0, 1, 2, ...
    u32* counting;
    /// One for each row, as a presorted search has them. Null with many classes, whose records are too long for that.
    Block* records;
    Block* total;
    Block* left;
    Block* right;
    /// Room for the samples' order statistics, if the criterion is made of those.
    OrderStatistics* order;
    OrderStatistics::Arrays order_arrays;
  };

  static constexpr Setup setup_for(const Shape& shape, Impurity impurity) {
    Setup setup;
    setup.shape = shape;
    setup.parameters.criterion = impurity;
    Extent& e = setup.extent;
    e.of_classes = traits_of(impurity).basis == Basis::class_weights;
    e.of_counts = e.uncentred = traits_of(impurity).basis == Basis::sums_of_counts;
    e.weighted = shape.weighted;
    e.rows = shape.rows;
    e.values = shape.outputs;
    e.record_blocks = record_blocks(e.of_classes, e.values);
    setup.parameters.task = e.of_classes ? Task::classify : Task::regress;
    return setup;
  }

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const Extent& e = setup.extent;
    const u64 rows = setup.shape.rows;
    const bool in_order = traits_of(setup.parameters.criterion).basis == Basis::order_statistics;
    const bool has_records = !e.of_classes || e.record_blocks <= 3;
    const u32 chunk = minimum<u32>(setup.shape.rows, has_records ? 256 : 32);
    return {e.weighted ? RowWeights::lay_out(arena, setup) : RowWeights::Arrays{},
            Samples::lay_out(arena, setup),
            Scratch::lay_out(arena, e.record_blocks, chunk, has_records ? 0 : chunk, max_lanes),
            arena.take<u16>(e.of_classes ? rows : 0),
            arena.take<double>(e.of_classes ? 0 : rows * e.values),
            arena.take<u32>(rows + 1),
            arena.take<u32>(rows),
            arena.take<Block>(has_records ? rows * e.record_blocks : 0),
            arena.take<Block>(e.record_blocks),
            arena.take<Block>(e.record_blocks),
            arena.take<Block>(e.record_blocks),
            arena.take<OrderStatistics>(in_order ? 1 : 0),
            in_order ? OrderStatistics::lay_out(arena, setup) : OrderStatistics::Arrays{}};
  }

  CriterionState(const Setup& of, const Arrays& memory, const Dataset& dataset);

  Setup setup;
  Dataset data;
  Arrays arrays;
  RowWeights weights;
  Node node;
  CriterionPart criterion;
  NodeSearch search;
  CutScan scan;
  /// Of all the data, over the weights' scale.
  double total_weight = 0;
  /// With order statistics, the unit of the node's gains.
  double step = 0;
  u32 listed = 0;
  u32 position = 0;
};

}  // namespace detail

/// The memory of a Criterion for data of this shape, whose features play no part. SIZE_MAX if none could be enough.
constexpr std::size_t criterion_bytes(const Shape& shape, Impurity impurity) {
  if (shape.rows > max_rows || shape.outputs > format::max_outputs) return SIZE_MAX;
  detail::Arena arena;
  arena.take<detail::CriterionState>(1);
  detail::CriterionState::lay_out(arena, detail::CriterionState::setup_for(shape, impurity));
  return static_cast<std::size_t>(detail::minimum<std::uint64_t>(arena.used(), SIZE_MAX));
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
  /// Moves the cut to where improvement() is greatest, by the scan that training runs. Returns false, and resets, if
  /// the node has no cut.
  bool move_to_best();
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
  detail::Loan memory_;
};

}  // namespace sapwood
