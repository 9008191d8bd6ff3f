// Bounds the squared-error scores of a sorted list's cuts in float32, a vector of cuts at a time.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

template <class Isa>
float screen_list(const ListScreen& node, const u32* entries, u32 count, u64 before, float* bounds) {
  using F = Floats<Isa>;
  using I = Ints<Isa>;
  constexpr std::size_t lanes = lanes_of<Isa>;
  // The sums of a strip come first, so that they have left the store buffer when vectors load them.
  constexpr std::size_t strip = 64;
  const u64* words = node.words;
  const I weight(static_cast<i32>(node.weight));
  const F mean(node.mean);
  const F slack(node.slack);
  F to_go = F(static_cast<float>(count)) - lane_numbers<Isa>();
  F highest(no_bound);
  for (std::size_t first = 0; first < count; first += strip, entries += strip, bounds += strip) {
    alignas(64) u64 sums[strip];
    const std::size_t length = count - first < strip ? count - first : strip;
    for (std::size_t i = 0; i < length; i += lanes) {
#pragma GCC unroll 16
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[i + lane] = before += *at_entry(words, entries[i + lane]);
    }
    for (std::size_t i = 0; i < length; i += lanes, to_go -= F(static_cast<float>(lanes))) {
      const auto halves = Isa::halves(sums + i);
      const F left = xsimd::to_float(halves.low);
      const F d = xsimd::abs(xsimd::to_float(halves.high) - mean * left) + slack;
      const F bound = Isa::divide(d * d, left * xsimd::to_float(weight - halves.low));
      // Entries with one key differ only in their low halves.
      const auto* signed_entries = reinterpret_cast<const i32*>(entries + i);
      const F apart =
          xsimd::to_float((I::load_unaligned(signed_entries) ^ I::load_unaligned(signed_entries + 1)) & I(-65536));
      const F kept = xsimd::select(xsimd::min(xsimd::abs(apart), to_go) > F(0.0F), bound, F(no_bound));
      kept.store_unaligned(bounds + i);
      highest = xsimd::max(highest, kept);
    }
  }
  return Isa::highest(highest);
}

}  // namespace sapwood::detail
