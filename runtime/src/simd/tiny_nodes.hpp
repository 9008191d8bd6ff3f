// Scores every cut of a tiny node exactly, a vector of features at a time. The sums on the left of a row's cut are
// those of the rows whose key is no greater, so nothing is sorted and no branch depends on the data.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// `part(key, other key, other sum)` is what another row adds to one side of a cut, and `score(that side)` scores it.
template <class Keys, class Sums, class Scores, class Node, class Part, class Score>
[[gnu::always_inline]] inline void score_tiny(const Node& node, Part part, Score score) {
  const std::size_t stride = node.stride;
  for (u32 lane = 0; lane < stride; lane += static_cast<u32>(Keys::size)) {
    const auto* keys = node.keys + lane;
    auto* scores = node.scores + lane;
    Scores best(-1);
    // Two cuts at a time share the loads. With an odd number of rows, the last is scored twice.
    for (u32 i = 0; i < node.rows; i += 2) {
      const u32 next = i + 1 < node.rows ? i + 1 : i;
      const Keys first = Keys::load_unaligned(keys + i * stride);
      const Keys second = Keys::load_unaligned(keys + next * stride);
      Sums first_side(0);
      Sums second_side(0);
      for (u32 j = 0; j < node.rows; ++j) {
        const Keys other = Keys::load_unaligned(keys + j * stride);
        const Sums sum(node.sums[j]);
        first_side += part(first, other, sum);
        second_side += part(second, other, sum);
      }
      const Scores first_score = score(first_side);
      const Scores second_score = score(second_side);
      first_score.store_unaligned(scores + i * stride);
      second_score.store_unaligned(scores + next * stride);
      best = xsimd::max(best, xsimd::max(first_score, second_score));
    }
    best.store_unaligned(scores + node.rows * stride);
  }
}

template <class Isa>
void score_tiny_classes(const TinyClasses& tiny, u32 classes) {
  using I = Ints<Isa>;
  using F = Floats<Isa>;
  const TinyClasses node = tiny;
  // It is the right side that is added up, as one comparison gives "greater" on every instruction set.
  const auto above = [](const I& key, const I& other, const I& sum) { return Isa::all_ones(other > key) & sum; };
  score_tiny<I, I, F>(node, above, [&](I right) {
    I left = I(node.total) - right;
    F wl(0.0F);
    F wr(0.0F);
    F left_squares(0.0F);
    F right_squares(0.0F);
    for (u32 k = 0; k < classes; ++k) {
      const F l = xsimd::to_float(left & I((1 << tiny_class_bits) - 1));
      const F r = xsimd::to_float(right & I((1 << tiny_class_bits) - 1));
      wl += l;
      wr += r;
      left_squares += l * l;
      right_squares += r * r;
      left = left >> static_cast<i32>(tiny_class_bits);
      right = right >> static_cast<i32>(tiny_class_bits);
    }
    return xsimd::select(wr > F(0.0F), Isa::divide(left_squares * wr + right_squares * wl, wl * wr), F(-1.0F));
  });
}

template <class Isa, class Code>
[[gnu::always_inline]] inline void widen_rows_of(const RowTable table, const u32* entries, u32 count,
                                                 std::size_t stride, double* keys) {
  for (u32 i = 0; i < count; ++i, keys += stride) {
    const Code* codes = static_cast<const Code*>(table.codes) + (entries[i] & table.row_mask) * table.row_stride;
#pragma GCC unroll 1
    for (std::size_t f = 0; f < stride; f += Doubles<Isa>::size) Isa::widen(codes + f).store_unaligned(keys + f);
  }
}

template <class Isa>
void widen_rows(const RowTable& table, const u32* entries, u32 count, u32 stride, double* keys) {
  if (table.width == 1) return widen_rows_of<Isa, u8>(table, entries, count, stride, keys);
  if (table.width == 2) return widen_rows_of<Isa, u16>(table, entries, count, stride, keys);
  widen_rows_of<Isa, u32>(table, entries, count, stride, keys);
}

template <class Isa>
void score_tiny_values(const TinyValues& tiny) {
  using D = Doubles<Isa>;
  const TinyValues node = tiny;
  // Adding this rounds to a multiple of 256, which parts the weighted targets from the weight.
  constexpr double to_256 = 0x1.8p60;
  const double all_targets = (node.total + to_256) - to_256;
  const D targets(all_targets);
  const D weight(node.total - all_targets);
  const auto below = [](const D& key, const D& other, const D& sum) { return Isa::keep(other <= key, sum); };
  score_tiny<D, D, D>(node, below, [&](const D& left) {
    const D left_targets = (left + D(to_256)) - D(to_256);
    const D wl = left - left_targets;
    const D wr = weight - wl;
    const D difference = left_targets * wr - (targets - left_targets) * wl;
    return xsimd::select(wr > D(0.0), difference * difference / (wl * wr), D(-1.0));
  });
}

}  // namespace sapwood::detail
