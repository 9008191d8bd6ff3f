// The screens: a float32 bound for a vector of cuts at a time. train/criteria has their scalar forms and error margins.
#pragma once

#include "base/rough_log.hpp"
#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// `bound_vector(i, wl)` returns the bounds of the cuts from `i` on, and their left weights in `wl`.
template <class Isa, class Block>
[[gnu::always_inline]] inline float bound_vectors(const NodeSums& node, u32 count, float* bounds, Block bound_vector) {
  using F = Floats<Isa>;
  using I = Ints<Isa>;
  const I weight(static_cast<i32>(node.weight));
  const F nothing(no_bound);
  const auto masked_vector = [&](u32 i) {
    I wl(0);
    const F bound = bound_vector(i, wl);
    // wl (weight - wl) is also the divisor of two of the bounds, so the compiler computes it once.
    return xsimd::select(xsimd::to_float(wl) * xsimd::to_float(weight - wl) > F(0.0F), bound, nothing);
  };
  F highest = nothing;
  for (u32 i = 0; i < count; i += lanes_of<Isa>) {
    F bound = masked_vector(i);
    if (count - i < lanes_of<Isa>) {
      bound = xsimd::select(lane_numbers<Isa>() < F(static_cast<float>(count - i)), bound, nothing);
    }
    bound.store_unaligned(bounds + i);
    highest = xsimd::max(highest, bound);
  }
  return Isa::highest(highest);
}

/// Calls `visit(left, right)` with each class's weights on the two sides of a vector of cuts.
template <class Isa, class Visit>
[[gnu::always_inline]] inline void for_each_class(const NodeSums& node, const Block* left, Ints<Isa>& wl, Visit visit) {
  const SumWord* total = words(node.total);
  const auto one = [&](const Ints<Isa>& part, u32 k) {
    wl += part;
    visit(xsimd::to_float(part), xsimd::to_float(Ints<Isa>(static_cast<i32>(total[k])) - part));
  };
  for (u32 k = 0; k < node.values; k += 4) {
    const auto columns = Isa::columns(left + k / 4, node.blocks);
    one(columns.word[0], k);
    if (k + 1 < node.values) one(columns.word[1], k + 1);
    if (k + 2 < node.values) one(columns.word[2], k + 2);
    if (k + 3 < node.values) one(columns.word[3], k + 3);
  }
}

template <class Isa>
float bound_gini(const NodeSums& sums, const Block* left, u32 count, float* bounds) {
  using F = Floats<Isa>;
  const NodeSums node = sums;  // which the stores to `bounds` cannot alias
  return bound_vectors<Isa>(node, count, bounds, [&](u32 i, Ints<Isa>& weight) {
    F left_squares(0.0F);
    F right_squares(0.0F);
    for_each_class<Isa>(node, left + std::size_t{i} * node.blocks, weight, [&](const F& l, const F& r) {
      left_squares += l * l;
      right_squares += r * r;
    });
    const F wl = xsimd::to_float(weight);
    const F wr = xsimd::to_float(Ints<Isa>(static_cast<i32>(node.weight)) - weight);
    return Isa::divide(left_squares * wr + right_squares * wl, wl * wr);
  });
}

template <class Isa>
[[gnu::always_inline]] inline Floats<Isa> rough_x_log_x(const Floats<Isa>& x) {
  using I = Ints<Isa>;
  const I bits = Isa::as_ints(x);
  const Floats<Isa> fraction = Isa::as_floats((bits & I(0x7FFFFF)) | I(0x3F800000)) - Floats<Isa>(1.0F);
  return x * (xsimd::to_float((bits >> 23) - I(127)) + rough_log2_of_one_plus(fraction));
}

template <class Isa>
float bound_entropy(const NodeSums& sums, const Block* left, u32 count, float* bounds) {
  using F = Floats<Isa>;
  const NodeSums node = sums;
  return bound_vectors<Isa>(node, count, bounds, [&](u32 i, Ints<Isa>& weight) {
    F sum(0.0F);
    for_each_class<Isa>(node, left + std::size_t{i} * node.blocks, weight,
                        [&](const F& l, const F& r) { sum += rough_x_log_x<Isa>(l) + rough_x_log_x<Isa>(r); });
    const F wr = xsimd::to_float(Ints<Isa>(static_cast<i32>(node.weight)) - weight);
    return sum - rough_x_log_x<Isa>(xsimd::to_float(weight)) - rough_x_log_x<Isa>(wr);
  });
}

template <class Isa>
float bound_squared_error(const NodeSums& sums, const Block* left, u32 count, float* bounds) {
  using F = Floats<Isa>;
  const NodeSums node = sums;
  const auto node_mean = static_cast<float>(static_cast<double>(static_cast<i64>(node.total->half[0])) / node.weight);
  const F mean(node_mean);
  const F slack(__builtin_fabsf(node_mean) * 0x1p-20F);
  return bound_vectors<Isa>(node, count, bounds, [&](u32 i, Ints<Isa>& weight) {
    const auto columns = Isa::columns(left + i, 1);
    // The low word is read as signed, and the high one makes up for it, so that a small negative sum does not cancel.
    const Ints<Isa> high = columns.word[1] - (columns.word[0] >> 31);
    const F sum = xsimd::to_float(high) * F(0x1p32F) + xsimd::to_float(columns.word[0]);
    weight = columns.word[weight_word];
    const F wl = xsimd::to_float(weight);
    const F wr = xsimd::to_float(Ints<Isa>(static_cast<i32>(node.weight)) - weight);
    const F d = xsimd::abs(sum - mean * wl) + slack * wl;
    return Isa::divide(d * d, wl * wr);
  });
}

/// A side's share of Poisson's gain is its expected sum times r ln r - r + 1, where r is its sum over the expected one.
/// Near r = 1 that cancels, and Pade's bound on the logarithm serves; further off, the rough logarithm does.
template <class Isa>
[[gnu::always_inline]] inline Floats<Isa> poisson_side(const Ints<Isa>& low, const Ints<Isa>& high,
                                                       const Floats<Isa>& expected) {
  using F = Floats<Isa>;
  const F one(1.0F);
  const F two(2.0F);
  const F r = Isa::divide(xsimd::to_float(high - (low >> 31)) * F(0x1p32F) + xsimd::to_float(low), expected);
  // r is off by under 2^-21 of itself.
  const F distance = xsimd::abs(r - one) + r * F(0x1p-20F);
  const F near = Isa::divide(distance * distance * (two + r), two + r * F(4.0F));
  const F r_ln_r = rough_x_log_x<Isa>(r) * F(0.6931472F);
  const F far = r_ln_r - r + one + (xsimd::abs(r_ln_r) + r + one) * F(1e-5F);
  return expected * xsimd::min(near, far);
}

template <class Isa>
float bound_poisson(const NodeSums& sums, const Block* left, u32 count, float* bounds) {
  using F = Floats<Isa>;
  using I = Ints<Isa>;
  const NodeSums node = sums;
  const auto total = static_cast<double>(static_cast<i64>(node.total->half[0]));
  const F mean(static_cast<float>(total / node.weight));
  // The exact score is rounded too.
  const F slack(static_cast<float>(total * 0x1p-46));
  const I total_low(static_cast<i32>(words(node.total)[0]));
  const I total_high(static_cast<i32>(words(node.total)[1]));
  return bound_vectors<Isa>(node, count, bounds, [&](u32 i, I& weight) {
    const auto columns = Isa::columns(left + i, 1);
    const I& low = columns.word[0];
    weight = columns.word[weight_word];
    const I borrow = Isa::all_ones((total_low ^ I(INT32_MIN)) < (low ^ I(INT32_MIN)));
    const F right_weight = xsimd::to_float(I(static_cast<i32>(node.weight)) - weight);
    return poisson_side<Isa>(low, columns.word[1], mean * xsimd::to_float(weight)) +
           poisson_side<Isa>(total_low - low, total_high - columns.word[1] + borrow, mean * right_weight) + slack;
  });
}

template <class Isa>
u32 find_reaching(const float* bounds, u32 from, u32 count, float least) {
  // 64 cuts at a time, so that a short scan takes no branch that depends on the data.
  for (u32 start = from & ~63U; start < count; start += 64) {
    const u32 end = count - start < 64 ? count - start : 64;
    u64 found = 0;
    for (u32 i = 0; i < end; i += lanes_of<Isa>) {
      found |= u64{Isa::reaching(Floats<Isa>::load_unaligned(bounds + start + i), Floats<Isa>(least))} << i;
    }
    if (start < from) found &= ~u64{0} << (from - start);
    if (found != 0) return start + static_cast<u32>(__builtin_ctzll(found));
  }
  return count;
}

}  // namespace sapwood::detail
