// Scores every cut of a node exactly, a feature to a lane. Running sums are vertical additions, so nothing crosses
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

/// A cut with an empty side scores 0 / 0, which no comparison lets through.
template <class Isa>
struct SquaredErrorLanes {
  [[gnu::always_inline]] static Doubles<Isa> score(const LaneSides<Isa>& s, const ListScan& /*node*/) {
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

  [[gnu::always_inline]] static D score(const LaneSides<Isa>& s, const ListScan& node) {
    const D weight(static_cast<double>(node.weight));
    const D total(static_cast<double>(node.sum));
    const D sum = s.left * log(s.left * weight / (total * s.left_weight)) +
                  s.right * log(s.right * weight / (total * s.right_weight));
    return xsimd::select(s.left * s.right > D(0.0), sum, D(-infinity));
  }
};

/// Walks down one group's lists. With `Plain`, sums are under 2^51 and leaves have no limits.
template <class Isa, class Criterion, bool Plain>
class ListWalk {
  using D = Doubles<Isa>;
  using L = Longs<Isa>;

 public:
  [[gnu::always_inline]] explicit ListWalk(const ListScan& node) : node_(node) {}

  /// Starts the left side at minus these sums, and numbers the cuts from `position`.
  [[gnu::always_inline]] void start(const L& sums, const L& weights, const D& rows, double position) {
    sums_ = L(Plain ? rounder_bits : sign_bit64) - sums;
    weights_ = L(rounder_bits) - weights;
    left_rows_ = D(0.0) - rows;
    position_ = D(position);
  }

  /// Tries the cuts between the entries, and with `to_end` the one after the last.
  [[gnu::always_inline]] void walk(const u32* entries, bool to_end) {
    const u32* last = entries + std::size_t{node_.rows - 1} * D::size;
    D keys = Isa::keys(entries);
    for (; entries != last; entries += D::size) {
      const D next_keys = Isa::keys(entries + D::size);
      step(entries, keys < next_keys);
      keys = next_keys;
    }
    if (to_end) step(last, keys == keys);
  }

  D best = D(-infinity);
  D best_position = D(0.0);

 private:
  static constexpr u64 rounder_bits = 0x4338000000000000;
  static constexpr u64 sign_bit64 = u64{1} << 63;

  /// The bits of 1.5 x 2^52, plus a small whole number n, are the bits of 1.5 x 2^52 + n.
  [[gnu::always_inline]] static D small(const L& biased) { return Isa::as_doubles(biased) - D(rounder); }

  /// Each half of n + 2^63 becomes a double in that way, and adding the two rounds once, as a cast of n does.
  [[gnu::always_inline]] static D large(const L& biased) {
    const D high = Isa::as_doubles(biased >> 32 | Isa::as_longs(D(0x1p84))) - D(0x1p84 + 0x1p63 + 0x1p52);
    return high + Isa::as_doubles((biased & L(u64{UINT32_MAX})) | Isa::as_longs(D(0x1p52)));
  }

  [[gnu::always_inline]] void step(const u32* entries, typename D::batch_bool_type is_cut) {
    const auto records = Isa::records(node_.records, entries);
    sums_ += records.sums;
    weights_ += records.weights;
    const D left_weight = small(weights_);
    const D right_weight = D(static_cast<double>(node_.weight)) - left_weight;
    const D left = Plain ? small(sums_) : large(sums_);
    const D right = Plain ? D(static_cast<double>(node_.sum)) - left : large(L(static_cast<u64>(node_.sum)) - sums_);
    if constexpr (!Plain) {
      left_rows_ += D(1.0);
      const D fewer = xsimd::min(left_rows_, D(static_cast<double>(node_.rows)) - left_rows_);
      is_cut = is_cut & (fewer >= D(static_cast<double>(node_.min_leaf_rows))) &
               (xsimd::min(left_weight, right_weight) >= D(static_cast<double>(node_.min_leaf_weight)));
    }
    const D score = Criterion::score({left, right, left_weight, right_weight}, node_);
    const auto wins = is_cut & (score > best);
    best = xsimd::select(wins, score, best);
    best_position = xsimd::select(wins, position_, best_position);
    position_ += D(1.0);
  }

  const ListScan& node_;
  L sums_, weights_;
  D left_rows_, position_;
};

template <class Isa, class Criterion, bool Plain>
void scan_groups(const ListScan node) {
  using D = Doubles<Isa>;
  using L = Longs<Isa>;
  constexpr std::size_t lanes = D::size;
  for (std::size_t group = 0; group < node.groups; ++group) {
    const u32* entries = node.entries + group * node.group_stride;
    ListWalk<Isa, Criterion, Plain> walk(node);
    const bool has_missing = node.may_be_missing && xsimd::any(Isa::keys(entries) == D(0.0));
    if (has_missing) {
      // Missing values come first. Starting from minus their sums leaves them on the right.
      L sums(u64{0});
      L weights(u64{0});
      D rows(0.0);
      for (const u32* at = entries; at != entries + node.rows * lanes; at += lanes) {
        const auto is_missing = Isa::keys(at) == D(0.0);
        if (!xsimd::any(is_missing)) break;
        const auto records = Isa::records(node.records, at);
        sums += Isa::as_longs(Isa::keep(is_missing, Isa::as_doubles(records.sums)));
        weights += Isa::as_longs(Isa::keep(is_missing, Isa::as_doubles(records.weights)));
        rows += Isa::keep(is_missing, D(1.0));
      }
      walk.start(sums, weights, rows, 0);
      walk.walk(entries, true);
    }
    walk.start(L(u64{0}), L(u64{0}), D(0.0), has_missing ? node.rows : 0);
    walk.walk(entries, false);
    walk.best.store_unaligned(node.scores + group * lanes);
    walk.best_position.store_unaligned(node.positions + group * lanes);
  }
}

template <class Isa, template <class> class Criterion>
void scan_lists(const ListScan& node) {
  // A quantised target is at most 2^30 in size.
  const bool plain = node.weight < 1U << 21 && node.min_leaf_rows == 1 && node.min_leaf_weight == 1;
  plain ? scan_groups<Isa, Criterion<Isa>, true>(node) : scan_groups<Isa, Criterion<Isa>, false>(node);
}

}  // namespace sapwood::detail
