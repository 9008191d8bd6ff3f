// The random splitter's draws and thresholds, and its second pass. Doubles take two vectors for a group.
#pragma once

#include "sapwood/base/random.hpp"
#include "simd/random_ranges.hpp"
#include "simd/random_scores.hpp"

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

  /// As mix() does, with a name of 0. xsimd 8 would multiply 64-bit lanes one at a time.
  template <class Words>
  [[gnu::always_inline]] static Words mixed(Words x) {
    x += mix_step;
    x = (x ^ x >> 30) * mix_first_factor;
    x = (x ^ x >> 27) * mix_second_factor;
    return x ^ x >> 31;
  }

  /// Random(derive(key, feature)).unit() for each lane. The features' array has lanes to spare.
  static void draw_units(u64 key, const u32* features, u32 count, RandomGroup& group) {
    using L = Longs<Isa>;
    typedef u64 Words __attribute__((vector_size(4 * lanes)));  // NOLINT(modernize-use-using): GCC needs a typedef here
    for (std::size_t lane = 0; lane < count; lane += half) {
      const Words names = Words(Isa::as_longs(Isa::widen(features + lane) + D(0x1p52)).data) & UINT32_MAX;
      const L bits = typename L::register_type(mixed(mixed(key + names * mix_step)));
      // The top 52 bits are the fraction of a double from 1 to 2, and the 53rd is added on.
      const D most = Isa::as_doubles(bits >> 12 | Isa::as_longs(D(1.0))) - D(1.0);
      const D last = Isa::as_doubles((bits >> 11 & L(u64{1})) | Isa::as_longs(D(0.5))) - D(0.5);
      (most + last).store_unaligned(group.unit + lane);
    }
  }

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

  static constexpr RandomKernels kernels() {
    RandomKernels all;
    all.lanes = lanes;
    all.copy_values = RandomRanges<Isa>::copy_values;
    all.pick_values = RandomRanges<Isa>::pick_values;
    all.widen_ranges = RandomRanges<Isa>::widen_ranges;
    all.place_thresholds = place_thresholds;
    all.add_left_values = add_left_values;
    all.add_left_classes = add_left_classes;
    all.score_squared_error = RandomScores<Isa>::template of_values<SquaredErrorLanes>;
    all.score_poisson = RandomScores<Isa>::template of_values<PoissonLanes>;
    all.score_gini = RandomScores<Isa>::gini;
    if constexpr (lanes >= 8) all.draw_units = draw_units;
    return all;
  }
};

}  // namespace sapwood::detail
