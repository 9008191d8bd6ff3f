// Screens the cuts of a node of classes, with consecutive bins in the lanes.
#pragma once

#include "simd/bound_cuts.hpp"

namespace sapwood::detail {

template <class Isa>
[[gnu::always_inline]] inline Ints<Isa> load_words(const SumWord* from) {
  return Ints<Isa>::load_unaligned(reinterpret_cast<const i32*>(from));
}

template <class Isa>
[[gnu::always_inline]] inline void store_words(SumWord* to, const Ints<Isa>& x) {
  x.store_unaligned(reinterpret_cast<i32*>(to));
}

/// Gini's sums of squares for a vector of cuts, from planes of one class each.
template <class Isa>
struct GiniSides {
  using I = Ints<Isa>;
  using F = Floats<Isa>;
  F left_squares = F(0.0F);
  F right_squares = F(0.0F);

  [[gnu::always_inline]] void add(const I& left, const I& right) {
    const F l = xsimd::to_float(left);
    const F r = xsimd::to_float(right);
    left_squares += l * l;
    right_squares += r * r;
  }
  [[gnu::always_inline]] static I weight(const I& sum) { return sum; }
  [[gnu::always_inline]] F bound(const F& wl, const F& wr) const {
    return Isa::divide(left_squares * wr + right_squares * wl, wl * wr);
  }
};

/// The same from planes of two classes each, where one instruction gives two squares.
template <class Isa>
struct PairedGiniSides {
  using I = Ints<Isa>;
  using F = Floats<Isa>;
  I left_squares = I(0);
  I right_squares = I(0);

  [[gnu::always_inline]] void add(const I& left, const I& right) {
    left_squares += Isa::dot_halves(left, left);
    right_squares += Isa::dot_halves(right, right);
  }
  [[gnu::always_inline]] static I weight(const I& sum) { return Isa::dot_halves(sum, I(0x10001)); }
  [[gnu::always_inline]] F bound(const F& wl, const F& wr) const {
    return Isa::divide(xsimd::to_float(left_squares) * wr + xsimd::to_float(right_squares) * wl, wl * wr);
  }
};

template <class Isa>
struct EntropySides {
  using I = Ints<Isa>;
  using F = Floats<Isa>;
  F sum = F(0.0F);

  [[gnu::always_inline]] void add(const I& left, const I& right) {
    sum += rough_x_log_x<Isa>(xsimd::to_float(left)) + rough_x_log_x<Isa>(xsimd::to_float(right));
  }
  [[gnu::always_inline]] static I weight(const I& all) { return all; }
  [[gnu::always_inline]] F bound(const F& wl, const F& wr) const {
    return sum - rough_x_log_x<Isa>(wl) - rough_x_log_x<Isa>(wr);
  }
};

template <class Isa>
[[gnu::always_inline]] inline void add_up_plane(SumWord* bins, std::size_t size) {
  Ints<Isa> before(0);
  for (std::size_t i = 0; i < size; i += lanes_of<Isa>) {
    const Ints<Isa> sums = Isa::running_sums(load_words<Isa>(bins + i));
    store_words<Isa>(bins + i, before + sums);
    before += Isa::last_lane(sums);
  }
}

/// `Planes` is their number, or 0 for any.
template <class Isa, class Sides, u32 Planes>
[[gnu::always_inline]] inline float bound_so_many_planes(const ClassPlanes node) {
  using I = Ints<Isa>;
  using F = Floats<Isa>;
  const std::size_t size = node.size;
  const u32 planes = Planes != 0 ? Planes : node.planes;
  for (u32 plane = 0; plane < planes; ++plane) add_up_plane<Isa>(node.bins + plane * size, size);
  const I weight(static_cast<i32>(node.weight));
  const I too_light(static_cast<i32>(node.least_weight - 1));
  F highest(no_bound);
  for (std::size_t i = 0; i < size; i += lanes_of<Isa>) {
    Sides sides;
    I sum(0);
    for (u32 plane = 0; plane < planes; ++plane) {
      const I left = load_words<Isa>(node.bins + plane * size + i);
      sides.add(left, I(static_cast<i32>(node.totals[plane])) - left);
      sum += left;
    }
    const I wl = Sides::weight(sum);
    const I wr = weight - wl;
    const I any = Isa::as_ints(sides.bound(xsimd::to_float(wl), xsimd::to_float(wr)));
    const I bound = xsimd::select(xsimd::min(wl, wr) > too_light, any, Isa::as_ints(F(no_bound)));
    store_words<Isa>(node.bounds + i, bound);
    store_words<Isa>(node.weights + i, wl);
    highest = xsimd::max(highest, Isa::as_floats(bound));
  }
  return Isa::highest(highest);
}

template <class Isa, class Sides>
float bound_planes(const ClassPlanes& node) {
  if (node.planes == 1) return bound_so_many_planes<Isa, Sides, 1>(node);
  if (node.planes == 2) return bound_so_many_planes<Isa, Sides, 2>(node);
  return bound_so_many_planes<Isa, Sides, 0>(node);
}

template <class Isa>
u32 find_contender(const ClassPlanes& node, u32 from, float least) {
  constexpr u32 lanes = lanes_of<Isa>;
  u32 wanted = ~0U << from % lanes;
  for (u32 i = from - from % lanes; i < node.size; i += lanes, wanted = ~0U) {
    const u32 reaching = Isa::reaching(Isa::as_floats(load_words<Isa>(node.bounds + i)), Floats<Isa>(least)) & wanted;
    if (reaching == 0) continue;
    const Ints<Isa> in_bin = load_words<Isa>(node.weights + i) - load_words<Isa>(node.weights + i - 1);
    const Floats<Isa> size = xsimd::abs(xsimd::to_float(in_bin));
    const u32 found = reaching & Isa::reaching(size, Floats<Isa>(1.0F));
    if (found != 0) return i + static_cast<u32>(__builtin_ctz(found));
  }
  return node.size;
}

/// Compares all with all, two vectors at a time.
template <class Isa>
void rank_few(const u16* codes, u32 count, u16* ranks) {
  constexpr std::size_t bytes = 4 * lanes_of<Isa>;
  constexpr std::size_t lanes = bytes / 2;
  using Shorts [[gnu::vector_size(bytes)]] = std::int16_t;
  // With its top bit flipped, an unsigned code sorts as a signed number, which every instruction set can compare.
  std::int16_t flipped[max_few_codes];
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    for (std::size_t k = 0; k < 2 * lanes; ++k) flipped[i + k] = static_cast<std::int16_t>(codes[i + k] ^ 0x8000);
  }
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    Shorts first;
    Shorts second;
    __builtin_memcpy(&first, flipped + i, bytes);
    __builtin_memcpy(&second, flipped + i + lanes, bytes);
    Shorts below_first{};
    Shorts below_second{};
    for (u32 j = 0; j < count; ++j) {
      below_first -= first > flipped[j];
      below_second -= second > flipped[j];
    }
    __builtin_memcpy(ranks + i, &below_first, bytes);
    __builtin_memcpy(ranks + i + lanes, &below_second, bytes);
  }
}

}  // namespace sapwood::detail
