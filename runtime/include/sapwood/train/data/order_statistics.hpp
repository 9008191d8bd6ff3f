// For the criteria that are not made of sums: a node's targets in order, and the quantiles of a growing set of its
// rows.
#pragma once

#include "sapwood/base/radix_sort.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {

/// Positions count from the start of the node. Targets are measured in steps from the node's median, and the step is
/// so fine that only the weighted sum of all their sizes fills 64 bits: an outlier blinds nothing.
class OrderStatistics {
 public:
  using Context = Samples;

  /// Of some rows: their weight, and their sum of weight x steps.
  struct Total {
    i64 sum = 0;
    u32 weight = 0;
  };
  /// A row of the side, and the total of the side's rows before it in order.
  struct Quantile {
    i64 steps;
    u32 rank;
    Total below;
  };
  struct Arrays {
    /// By output, and then by position or by rank.
    u32* rank_of;
    u32* position_of;
    i64* steps;
    /// A Fenwick tree over the ranks, counted from 1.
    Total* partial_totals;
    // The rest is for whoever sorts and scores the node's cuts.
    Pair* pairs;
    u32* counters;
    u32* keys;
    i64* gains;
    double* tie_scores;
    /// Two for each cut; null without monotonic constraints.
    double* side_values;
    /// By category's key.
    Total* category_ranks;
    u32* category_places;
  };

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const u64 rows = setup.extent.rows;
    const u64 cells = rows * setup.extent.values;
    const u32 categories = setup.shape.categorical ? category_bins : 0;
    return {arena.take<u32>(cells),        arena.take<u32>(cells),
            arena.take<i64>(cells),        arena.take<Total>(rows + 1),
            arena.take<Pair>(2 * rows),    arena.take<u32>(rows > most_inserted ? radix_counters : 0),
            arena.take<u32>(rows),         arena.take<i64>(rows),
            arena.take<double>(rows),      arena.take<double>(setup.parameters.monotonic_cst != nullptr ? 2 * rows : 0),
            arena.take<Total>(categories), arena.take<u32>(categories)};
  }
  OrderStatistics(const Setup& setup, const Arrays& memory, const Samples& samples);

  /// Puts a node's quantised targets in order. It is virtual so that only the plans that name this part link it.
  virtual void rank(const Node& node);
  /// Sorts the first rows() of Arrays::pairs by the low `bits` of their keys, stably, and returns where they then are.
  [[nodiscard]] Pair* sort_pairs(u32 bits) const;

  [[nodiscard]] u32 rows() const { return rows_; }
  [[nodiscard]] u32 outputs() const { return samples_.targets.columns; }
  [[nodiscard]] u32 weight(u32 position) const { return samples_.weight(begin_ + position); }
  /// A step, in units of Node::target_unit.
  [[nodiscard]] double step() const { return step_; }

  /// Empties the side, and turns to an output.
  void start_side(u32 output);
  void add(u32 position);
  [[nodiscard]] const Total& side() const { return side_; }
  /// The side's first row at which the running weight reaches `weight`, which is from 1 to the side's.
  [[nodiscard]] Quantile reaching(u32 weight) const;
  [[nodiscard]] double target_of(const Quantile& quantile) const { return target_at(output_, quantile.rank); }

  const Arrays arrays;

 private:
  /// Up to this many pairs are sorted by insertion.
  static constexpr u32 most_inserted = 40;

  [[nodiscard]] double target_at(u32 output, u32 rank) const;
  void rank_output(u32 output) const;
  [[nodiscard]] double median_of(u32 output) const;
  [[nodiscard]] double deviation_of(u32 output) const;

  const Samples& samples_;
  u32 begin_ = 0;
  u32 rows_ = 0;
  u32 output_ = 0;
  double step_ = 0;
  Total side_;
};

inline void OrderStatistics::add(u32 position) {
  const std::size_t first = std::size_t{output_} * rows_;
  const u32 rank = arrays.rank_of[first + position];
  const u32 row_weight = weight(position);
  const i64 sum = row_weight * arrays.steps[first + rank];
  side_.weight += row_weight;
  side_.sum += sum;
  for (u32 i = rank + 1, last = rows_; i <= last; i += i & (0 - i)) {
    arrays.partial_totals[i].weight += row_weight;
    arrays.partial_totals[i].sum += sum;
  }
}

inline OrderStatistics::Quantile OrderStatistics::reaching(u32 weight) const {
  // Passes over ever shorter runs of ranks while they stay short of the weight. The masks spare it a branch.
  Total below;
  u32 rank = 0;
  for (u32 run = 1U << (bit_width(rows_) - 1); run != 0; run /= 2) {
    const Total& next = arrays.partial_totals[minimum(rank + run, rows_)];
    const i64 mask = rank + run < rows_ && below.weight + next.weight < weight ? -1 : 0;
    below.weight += next.weight & static_cast<u32>(mask);
    below.sum += next.sum & mask;
    rank += run & static_cast<u32>(mask);
  }
  return {arrays.steps[std::size_t{output_} * rows_ + rank], rank, below};
}

}  // namespace sapwood::detail
