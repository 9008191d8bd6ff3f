// Scores the random splitter's cuts, a feature in each lane, with the criteria's own arithmetic.
#pragma once

#include "simd/scan_lists.hpp"

namespace sapwood::detail {

template <class Isa>
struct RandomScores {
  using F = Floats<Isa>;
  using D = Doubles<Isa>;

  static constexpr std::size_t lanes = lanes_of<Isa>;
  static constexpr std::size_t half = lanes / 2;

  /// `score(first lane, left weight, right weight)` scores half a group.
  template <class Score>
  [[gnu::always_inline]] static u32 score_group(const NodeSums& node, const RandomLimits& limits,
                                                const RandomSums& left, RandomGroup& group, u32 count, Score score) {
    const auto within_limits = [&](std::size_t lane) __attribute__((always_inline)) {
      const D wl = Isa::widen(left.weight + lane);
      const D wr = D(static_cast<double>(node.weight)) - wl;
      auto allowed = D(static_cast<double>(limits.min_leaf_weight)) <= xsimd::min(wl, wr);
      if (limits.min_leaf_rows > 1) {
        const D rows = Isa::widen(left.rows + lane);
        const D fewer = xsimd::min(rows, D(static_cast<double>(node.rows)) - rows);
        allowed = allowed & (D(static_cast<double>(limits.min_leaf_rows)) <= fewer);
      }
      const D scores = xsimd::select(allowed, score(lane, wl, wr), D(-infinity));
      scores.store_unaligned(group.score + lane);
      return scores;
    };
    const D low = within_limits(0);
    const F rounded = Isa::narrow(low, count > half ? within_limits(half) : low);
    const F used = xsimd::select(lane_numbers<Isa>() < F(static_cast<float>(count)), rounded, F(no_bound));
    const float highest = Isa::highest(used);
    return highest == no_bound ? 0 : Isa::reaching(used, F(highest - __builtin_fabsf(highest) * 0x1p-20F));
  }

  template <template <class> class Criterion>
  static u32 of_values(const NodeSums& node, const RandomLimits& limits, const RandomSums& left, RandomGroup& group,
                       u32 count) {
    const auto total = static_cast<i64>(node.total->half[0]);
    const D total_upper(static_cast<double>(total >> 16));
    const D total_lower(static_cast<double>(total & 0xFFFF));
    const D weight(static_cast<double>(node.weight));
    return score_group(node, limits, left, group, count, [&](std::size_t lane, const D& wl, const D& wr) {
      const D upper = D::load_unaligned(left.upper + lane);
      const D lower = D::load_unaligned(left.lower + lane);
      // Only the last addition rounds, as converting the whole sum would.
      const D on_left = upper * D(0x1p16) + lower;
      const D on_right = (total_upper - upper) * D(0x1p16) + (total_lower - lower);
      return Criterion<Isa>::score({on_left, on_right, wl, wr}, weight, D(static_cast<double>(total)));
    });
  }

  /// The sums of the classes' squared weights on each side, for half a group.
  struct Squares {
    D before = D(0.0);
    D left = D(0.0);
    D right = D(0.0);

    void add(const D& running, const D& total) {
      const D on_left = running - before;
      before = running;
      left += on_left * on_left;
      right += (total - on_left) * (total - on_left);
    }
  };

  static u32 gini(const NodeSums& node, const RandomLimits& limits, const RandomSums& left, RandomGroup& group,
                  u32 count) {
    Squares low;
    Squares high;
    for (u32 k = 0; k < node.values; ++k) {
      const u32* line = left.running + node.labels[k] * lanes;
      const D total(static_cast<double>(words(node.total)[k]));
      low.add(Isa::widen(line), total);
      high.add(Isa::widen(line + half), total);
    }
    return score_group(node, limits, left, group, count, [&](std::size_t lane, const D& wl, const D& wr) {
      const Squares& squares = lane == 0 ? low : high;
      return (squares.left * wr + squares.right * wl) / (wl * wr);
    });
  }
};

}  // namespace sapwood::detail
