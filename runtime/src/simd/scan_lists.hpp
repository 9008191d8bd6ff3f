// Scores every cut of a node exactly, a pass to a lane. Running sums are vertical additions, so nothing crosses
// lanes, and no branch depends on the data. Each score repeats its criterion's operations one for one.
#pragma once

#include "base/math.hpp"
#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// The sums of weight x quantised target, and of weight, on the two sides of each lane's cut.
template <class Isa>
struct LaneSides {
  Doubles<Isa> left, right, left_weight, right_weight;
};

template <class Isa>
struct SquaredErrorLanes {
  [[gnu::always_inline]] static Doubles<Isa> score(const LaneSides<Isa>& s, const Doubles<Isa>& /*weight*/,
                                                   const Doubles<Isa>& /*total*/) {
    const Doubles<Isa> difference = s.left * s.right_weight - s.right * s.left_weight;
    return difference * difference / (s.left_weight * s.right_weight);
  }
};

template <class Isa>
struct PoissonLanes {
  using D = Doubles<Isa>;
  using L = Longs<Isa>;

  /// As log() in base/math.cpp.
  [[gnu::always_inline]] static D log(const D& x) {
    const L exponent = Isa::as_longs(x * D(0x1.6a09e667f3bcdp0)) >> 52;
    const D twos = Isa::as_doubles(exponent | Isa::as_longs(D(0x1p52))) - D(0x1p52 + 1023);
    const D m = x * Isa::as_doubles((L(u64{2046}) - exponent) << 52);
    const D t = (m - D(1.0)) / (m + D(1.0));
    const D t2 = t * t;
    const D t4 = t2 * t2;
    const D even = D(1.0) + t4 * (D(1.0 / 5) + t4 * (D(1.0 / 9) + t4 * (D(1.0 / 13) + t4 * D(1.0 / 17))));
    const D odd = D(1.0 / 3) + t4 * (D(1.0 / 7) + t4 * (D(1.0 / 11) + t4 * (D(1.0 / 15) + t4 * D(1.0 / 19))));
    return twos * D(ln2_high) + (D(2.0) * t * (even + t2 * odd) + twos * D(ln2_low));
  }

  [[gnu::always_inline]] static D score(const LaneSides<Isa>& s, const D& weight, const D& total) {
    const D sum = s.left * log(s.left * weight / (total * s.left_weight)) +
                  s.right * log(s.right * weight / (total * s.right_weight));
    return xsimd::select(s.left * s.right > D(0.0), sum, D(-infinity));
  }
};

/// Running sums are kept in forms that turn into doubles with no instruction for that, which SSE2 and AVX2 lack.
template <class Isa>
struct BiasedSums {
  using D = Doubles<Isa>;
  using L = Longs<Isa>;

  /// The bits of 1.5 x 2^52, plus a whole number n under 2^51 in size, are the bits of 1.5 x 2^52 + n.
  [[gnu::always_inline]] static L small_bias() { return Isa::as_longs(D(rounder)); }
  [[gnu::always_inline]] static D small(const L& biased) { return Isa::as_doubles(biased) - D(rounder); }

  /// Each half of n + 2^63 becomes a double in that way, and adding the two rounds once, as a cast of n does.
  [[gnu::always_inline]] static L large_bias() { return L(u64{1} << 63); }
  [[gnu::always_inline]] static D large(const L& biased) {
    const D high = Isa::as_doubles(biased >> 32 | Isa::as_longs(D(0x1p84))) - D(0x1p84 + 0x1p63 + 0x1p52);
    return high + Isa::as_doubles((biased & L(u64{UINT32_MAX})) | Isa::as_longs(D(0x1p52)));
  }
};

template <class Isa, class Criterion, bool Limited, bool Large>
[[gnu::noinline]] double scan_passes(const ListScan& node) {
  using D = Doubles<Isa>;
  using Sums = BiasedSums<Isa>;
  const Block* records = node.records;
  const std::size_t cuts = node.rows - node.min_leaf_rows;
  const D weight(static_cast<double>(node.weight));
  const D sum(static_cast<double>(node.sum));
  D highest(-infinity);
  for (std::size_t first = 0; first < node.passes.count; first += D::size) {
    const u32* lists[D::size];
    for (std::size_t lane = 0; lane < D::size; ++lane) lists[lane] = node.passes.entries[first + lane];
    const D most = Limited ? D(node.rows - 1.0) - D::load_unaligned(node.passes.skipped + first) : D(0.0);
    Longs<Isa> sums = Large ? Sums::large_bias() : Sums::small_bias();
    Longs<Isa> weights = Sums::small_bias();
    D keys = Isa::keys(lists, 0);
    D taken(0.0);
    D best(-infinity);
    D best_taken(0.0);
    for (std::size_t i = 0; i < cuts; ++i) {
      const auto row = Isa::records(records, lists, i);
      sums += row.sums;
      weights += row.weights;
      taken += D(1.0);
      LaneSides<Isa> sides;
      sides.left_weight = Sums::small(weights);
      sides.right_weight = weight - sides.left_weight;
      sides.left = Large ? Sums::large(sums) : Sums::small(sums);
      sides.right = Large ? Sums::large(Longs<Isa>(static_cast<u64>(node.sum)) - sums) : sum - sides.left;
      const D next_keys = Isa::keys(lists, i + 1);
      auto is_cut = keys < next_keys;
      keys = next_keys;
      if constexpr (Limited) {
        is_cut = is_cut & (taken <= most) & (taken >= D(static_cast<double>(node.min_leaf_rows))) &
                 (xsimd::min(sides.left_weight, sides.right_weight) >= D(static_cast<double>(node.min_leaf_weight)));
      }
      const D score = xsimd::select(is_cut, Criterion::score(sides, weight, sum), D(-infinity));
      // `taken` only rises, so neither maximum waits for a choice.
      best_taken = xsimd::max(best_taken, Isa::keep(score > best, taken));
      best = xsimd::max(best, score);
    }
    best.store_unaligned(node.passes.scores + first);
    best_taken.store_unaligned(node.passes.taken + first);
    highest = xsimd::max(highest, best);
  }
  double lanes[D::size];
  highest.store_unaligned(lanes);
  for (std::size_t lane = 1; lane < D::size; ++lane) lanes[0] = lanes[lane] > lanes[0] ? lanes[lane] : lanes[0];
  return lanes[0];
}

template <class Isa, template <class> class Criterion>
double scan_lists(const ListScan& node) {
  // A quantised target is at most 2^30 in size.
  if (node.weight >= 1U << 21) return scan_passes<Isa, Criterion<Isa>, true, true>(node);
  if (node.passes.limited || node.min_leaf_rows > 1 || node.min_leaf_weight > 1)
    return scan_passes<Isa, Criterion<Isa>, true, false>(node);
  return scan_passes<Isa, Criterion<Isa>, false, false>(node);
}

}  // namespace sapwood::detail
