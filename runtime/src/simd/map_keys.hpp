// From floats to keys, and from keys to coarse bins. train/search/coarse has the scalar forms.
#pragma once

#include "sapwood/simd/bin_map.hpp"
#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// Negates the lanes where `signs` is negative.
template <class Isa>
[[gnu::always_inline]] inline Ints<Isa> with_signs(const Ints<Isa>& x, const Ints<Isa>& signs) {
  const Ints<Isa> negative = signs >> 31;
  return (x ^ negative) - negative;
}

template <class Isa>
void floats_to_keys(u32* floats, u32 count) {
  using I = Ints<Isa>;
  auto* at = reinterpret_cast<i32*>(floats);
  for (u32 i = 0; i < count; i += lanes_of<Isa>) {
    const I bits = I::load_unaligned(at + i);
    const I size = bits & I(INT32_MAX);
    const I is_number = Isa::all_ones(size < I(0x7F800001));
    ((with_signs<Isa>(size, bits) ^ I(INT32_MIN)) & is_number).store_unaligned(at + i);
  }
}

/// Keys are compared with their top bits flipped, as signed numbers. `measure` gets them like that.
template <class Isa, class Measure>
[[gnu::always_inline]] inline void map_keys_by(const BinMap& map, const u32* keys, u32 count, u32* bins,
                                               Measure measure) {
  using F = Floats<Isa>;
  using I = Ints<Isa>;
  const I top_bit(INT32_MIN);
  const I low = I(static_cast<i32>(map.low)) ^ top_bit;
  const I high = I(static_cast<i32>(map.high)) ^ top_bit;
  const F density(map.density);
  const F last_inner(static_cast<float>(map.inner - 1));
  const I last(static_cast<i32>(BinMap::first_inner + map.inner));
  for (u32 i = 0; i < count; i += lanes_of<Isa>) {
    const I key = I::load_unaligned(reinterpret_cast<const i32*>(keys + i)) ^ top_bit;
    const F place = xsimd::min(xsimd::max(measure(key) * density, F(0.0F)), last_inner);
    const I above_low = Isa::select(key > high, last, xsimd::to_int(place) + I(i32{BinMap::first_inner}));
    const I up_to_low = I(1) + Isa::all_ones(key == top_bit);
    Isa::select(key > low, above_low, up_to_low).store_unaligned(reinterpret_cast<i32*>(bins + i));
  }
}

template <class Isa>
void map_keys(const BinMap& map, const u32* keys, u32 count, u32* bins) {
  using I = Ints<Isa>;
  if (map.scale == BinMap::Scale::values) {
    const Floats<Isa> first(map.first_value);
    map_keys_by<Isa>(map, keys, count, bins, [&](const I& key) {
      return Isa::as_floats(with_signs<Isa>(key, key) | (key & I(INT32_MIN))) - first;
    });
  } else {
    const I first = I(static_cast<i32>(map.first_key)) ^ I(INT32_MIN);
    map_keys_by<Isa>(map, keys, count, bins, [&](const I& key) {
      return xsimd::to_float((xsimd::max(key, first) - first) >> 1 & I(INT32_MAX));
    });
  }
}

}  // namespace sapwood::detail
