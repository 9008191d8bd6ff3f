// The random splitter's thresholds, its second pass and its scores. Doubles take two vectors for a group.
#pragma once

#include "simd/random_ranges.hpp"

namespace sapwood::detail {

template <class Isa>
struct RandomCuts {
  using F = Floats<Isa>;
  using I = Ints<Isa>;
  using D = Doubles<Isa>;

  static constexpr std::size_t lanes = lanes_of<Isa>;
  static constexpr std::size_t half = lanes / 2;

  static I load(const u32* words) { return I::load_unaligned(reinterpret_cast<const i32*>(words)); }
  static void store(u32* words, const I& x) { x.store_unaligned(reinterpret_cast<i32*>(words)); }

  /// As draw_threshold() does.
  static void place_thresholds(RandomGroup& group) {
    const auto drawn = [&](std::size_t lane) {
      const D least = Isa::widen(group.least + lane);
      return least + (Isa::widen(group.greatest + lane) - least) * D::load_unaligned(group.unit + lane);
    };
    const D low = drawn(0);
    const D high = drawn(half);
    const F nearest = Isa::narrow(low, high);
    nearest.store_unaligned(group.threshold);
    const F is_too_high = Isa::narrow(Isa::keep(low < Isa::widen(group.threshold), D(1.0)),
                                      Isa::keep(high < Isa::widen(group.threshold + half), D(1.0)));
    // The float below has bits that are 1 less, or 1 more if it is negative.
    const I bits = Isa::as_ints(nearest);
    const F rounded = xsimd::select(F(0.0F) < is_too_high, Isa::as_floats(bits - ((bits >> 31) | I(1))), nearest);
    const F least = F::load_unaligned(group.least);
    const F greatest = F::load_unaligned(group.greatest);
    const F inside = xsimd::select(rounded < greatest, rounded, least);
    xsimd::select(least < greatest, inside, F(-__builtin_inff())).store_unaligned(group.threshold);
  }

  /// Calls `add(row, all ones in the lanes where it goes left)`. Returns how many rows go left.
  template <class Add>
  [[gnu::always_inline]] static I compare_rows(const RandomChunk& chunk, const RandomGroup& group, Add add) {
    I rows(0);
    const auto each_row = [&](auto goes_left) {
      const float* values = chunk.values;
      for (const RandomRow *row = chunk.rows, *end = row + chunk.count; row != end; ++row, values += lanes) {
        const I left = Isa::all_ones(goes_left(F::load_unaligned(values)));
        rows -= left;
        add(*row, left);
      }
    };
    const F threshold = F::load_unaligned(group.threshold);
    if (chunk.may_be_missing) {
      const auto missing_left = F(0.0F) < F::load_unaligned(group.missing_left);
      each_row([&](const F& x) { return (x <= threshold) | (missing_left & ~(threshold < x)); });
    } else {
      each_row([&](const F& x) { return x <= threshold; });
    }
    return rows;
  }

  static void add_left_classes(const RandomChunk& chunk, const RandomGroup& group, RandomSums& left) {
    I weight = chunk.is_first ? I(0) : load(left.weight);
    const I rows = compare_rows(chunk, group, [&weight, running = left.running](const RandomRow& row, const I& mask) {
      weight += mask & I(static_cast<i32>(row.weight));
      // Each row overwrites its class's line, so no branch looks for the end of a class.
      store(running + static_cast<u32>(row.target) * lanes, weight);
    });
    store(left.rows, chunk.is_first ? rows : rows + load(left.rows));
    store(left.weight, weight);
  }

  /// Sums of weight x target, of that / 2^16 and of that / 2^32, each modulo 2^32. The last does not wrap, and each
  /// tells what the one before it lost. In decimal, 987 + 876 would give the sums 63 (of 87 and 76), 85 (of 98 and
  /// 87) and 17; the tens add up to 85 - 70 = 15, and the ones to 63 - 50 = 13.
  struct Products {
    I low = I(0);
    I middle = I(0);
    I high = I(0);

    void add_to(RandomSums& left, bool is_first) const {
      constexpr i32 bias = 1 << 30;
      u32 digits[3][lanes];
      store(digits[0], low - (middle << 16));
      store(digits[1], middle - (high << 16));
      store(digits[2], high + I(bias));
      for (std::size_t lane = 0; lane < lanes; lane += half) {
        const D upper = (Isa::widen(digits[2] + lane) - D(double{bias})) * D(0x1p16) + Isa::widen(digits[1] + lane);
        const D lower = Isa::widen(digits[0] + lane);
        (is_first ? upper : upper + D::load_unaligned(left.upper + lane)).store_unaligned(left.upper + lane);
        (is_first ? lower : lower + D::load_unaligned(left.lower + lane)).store_unaligned(left.lower + lane);
      }
    }
  };

  static void add_left_values(const RandomChunk& chunk, const RandomGroup& group, RandomSums& left) {
    Products sums;
    I weight(0);
    I rows(0);
    if (chunk.weighs_one_each) {
      weight = rows = compare_rows(chunk, group, [&](const RandomRow& row, const I& mask) {
        const I target = mask & I(row.target);
        sums.low += target;
        sums.middle += target >> 16;
      });
      sums.high = sums.middle >> 16;
    } else {
      rows = compare_rows(chunk, group, [&](const RandomRow& row, const I& mask) {
        const i64 product = i64{row.target} * row.weight;
        weight += mask & I(static_cast<i32>(row.weight));
        sums.low += mask & I(static_cast<i32>(product));
        sums.middle += mask & I(static_cast<i32>(product >> 16));
        sums.high += mask & I(static_cast<i32>(product >> 32));
      });
    }
    store(left.rows, chunk.is_first ? rows : rows + load(left.rows));
    store(left.weight, chunk.is_first ? weight : weight + load(left.weight));
    sums.add_to(left, chunk.is_first);
  }

  /// For half a group: `numerator(left weight, right weight)` / (left weight x right weight).
  template <class Numerator>
  [[gnu::always_inline]] static void store_scores(const NodeSums& node, const RandomLimits& limits,
                                                  const RandomSums& left, RandomGroup& group, std::size_t lane,
                                                  Numerator numerator) {
    const D wl = Isa::widen(left.weight + lane);
    const D wr = D(static_cast<double>(node.weight)) - wl;
    auto allowed = D(static_cast<double>(limits.min_leaf_weight)) <= xsimd::min(wl, wr);
    if (limits.min_leaf_rows > 1) {
      const D rows = Isa::widen(left.rows + lane);
      const D fewer = xsimd::min(rows, D(static_cast<double>(node.rows)) - rows);
      allowed = allowed & (D(static_cast<double>(limits.min_leaf_rows)) <= fewer);
    }
    xsimd::select(allowed, numerator(wl, wr) / (wl * wr), D(-infinity)).store_unaligned(group.score + lane);
  }

  static void score_squared_error(const NodeSums& node, const RandomLimits& limits, const RandomSums& left,
                                  RandomGroup& group) {
    const auto total = static_cast<i64>(node.total->half[0]);
    const D total_upper(static_cast<double>(total >> 16));
    const D total_lower(static_cast<double>(total & 0xFFFF));
    for (std::size_t lane = 0; lane < lanes; lane += half) {
      const D upper = D::load_unaligned(left.upper + lane);
      const D lower = D::load_unaligned(left.lower + lane);
      // Only the last addition rounds, as converting the whole sum would.
      const D on_left = upper * D(0x1p16) + lower;
      const D on_right = (total_upper - upper) * D(0x1p16) + (total_lower - lower);
      store_scores(node, limits, left, group, lane, [&](const D& wl, const D& wr) {
        const D difference = on_left * wr - on_right * wl;
        return difference * difference;
      });
    }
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
    D operator()(const D& wl, const D& wr) const { return left * wr + right * wl; }
  };

  static void score_gini(const NodeSums& node, const RandomLimits& limits, const RandomSums& left, RandomGroup& group) {
    Squares low;
    Squares high;
    for (u32 k = 0; k < node.values; ++k) {
      const u32* line = left.running + node.labels[k] * lanes;
      const D total(static_cast<double>(words(node.total)[k]));
      low.add(Isa::widen(line), total);
      high.add(Isa::widen(line + half), total);
    }
    store_scores(node, limits, left, group, 0, low);
    store_scores(node, limits, left, group, half, high);
  }

  static constexpr RandomKernels kernels() {
    using Ranges = RandomRanges<Isa>;
    return {lanes,
            Ranges::copy_values,
            Ranges::pick_values,
            Ranges::widen_ranges,
            place_thresholds,
            add_left_values,
            add_left_classes,
            score_squared_error,
            score_gini};
  }
};

}  // namespace sapwood::detail
