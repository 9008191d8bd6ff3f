// The random splitter's first pass: it brings a group's values into the lanes, and finds their ranges.
#pragma once

#include <utility>

#include "simd/vector_types.hpp"

namespace sapwood::detail {

template <class Isa>
struct RandomRanges {
  using F = Floats<Isa>;

  static constexpr std::size_t lanes = lanes_of<Isa>;

  /// `load(place, the values so far)` gives a row's values.
  template <bool MayBeMissing, class Load>
  [[gnu::always_inline]] static void fill(const RandomChunk& chunk, RandomGroup& group, Load load) {
    F least = chunk.is_first ? F(__builtin_inff()) : F::load_unaligned(group.least);
    F greatest = chunk.is_first ? F(-__builtin_inff()) : F::load_unaligned(group.greatest);
    F missing = chunk.is_first ? F(0.0F) : F::load_unaligned(group.missing);
    float* values = chunk.values;
    for (const RandomRow *row = chunk.rows, *end = row + chunk.count; row != end; ++row, values += lanes) {
      const F x = load(row->place, values);
      x.store_unaligned(values);
      if constexpr (MayBeMissing) {
        least = xsimd::select(x < least, x, least);
        greatest = xsimd::select(greatest < x, x, greatest);
        missing = missing | (x * F(0.0F));
      } else {
        least = xsimd::min(x, least);
        greatest = xsimd::max(x, greatest);
      }
    }
    least.store_unaligned(group.least);
    greatest.store_unaligned(group.greatest);
    missing.store_unaligned(group.missing);
  }

  template <class Load>
  [[gnu::always_inline]] static void fill_with_floats(const RandomChunk& chunk, RandomGroup& group, Load load) {
    chunk.may_be_missing ? fill<true>(chunk, group, load) : fill<false>(chunk, group, load);
  }

  static void widen_ranges(const RandomChunk& chunk, RandomGroup& group) {
    fill_with_floats(chunk, group, [](u32 /*place*/, const float* values) { return F::load_unaligned(values); });
  }

  static void copy_values(const RandomChunk& chunk, RandomGroup& group, const Matrix& table, u32 first) {
    const std::size_t stride = table.row_stride;
    if (table.element == Element::uint8) {
      fill<false>(chunk, group,
                  [=, cells = static_cast<const u8*>(table.data) + first](u32 place, const float* /*values*/) {
                    Sixteen bytes;
                    __builtin_memcpy(&bytes, cells + place * stride, sizeof(bytes));
                    return Isa::from_bytes(bytes);
                  });
    } else {
      fill_with_floats(chunk, group,
                       [=, cells = static_cast<const float*>(table.data) + first](u32 place, const float* /*values*/) {
                         return F::load_unaligned(cells + place * stride);
                       });
    }
  }

  /// Each value is loaded straight into its lane.
  template <std::size_t... Lane>
  static void pick_lanes(const RandomChunk& chunk, RandomGroup& group, const Matrix& table, const u32* features,
                         u32 count) {
    const std::size_t offsets[] = {features[Lane < count ? Lane : 0] * table.column_stride...};
    const std::size_t stride = table.row_stride;
    if (table.element == Element::uint8) {
      fill<false>(chunk, group, [&, cells = static_cast<const u8*>(table.data)](u32 place, const float* /*values*/) {
        const u8* row = cells + place * stride;
        if constexpr (lanes == 4) {
          // SSE2 cannot insert a byte.
          using Words [[gnu::vector_size(16)]] = i32;
          return xsimd::to_float(Ints<Isa>(typename Ints<Isa>::register_type(Words{row[offsets[Lane]]...})));
        } else {
          Sixteen bytes{};
          ((bytes[Lane] = row[offsets[Lane]]), ...);
          return Isa::from_bytes(bytes);
        }
      });
    } else {
      fill_with_floats(chunk, group,
                       [&, cells = static_cast<const float*>(table.data)](u32 place, const float* /*values*/) {
                         const float* row = cells + place * stride;
                         return F(typename F::register_type{row[offsets[Lane]]...});
                       });
    }
  }

  template <std::size_t... Lane>
  static constexpr auto picker(std::index_sequence<Lane...> /*lanes*/) {
    return &pick_lanes<Lane...>;
  }

  /// There is a loop for each even number of lanes.
  template <std::size_t... Pair>
  [[gnu::always_inline]] static auto picker_for(u32 count, std::index_sequence<Pair...> /*pairs*/) {
    static constexpr decltype(&pick_lanes<0, 1>) pickers[] = {picker(std::make_index_sequence<2 * Pair + 2>())...};
    return pickers[(count - 1) / 2];
  }

  static void pick_values(const RandomChunk& chunk, RandomGroup& group, const Matrix& table, const u32* features,
                          u32 count) {
    picker_for(count, std::make_index_sequence<lanes / 2>())(chunk, group, table, features, count);
  }
};

}  // namespace sapwood::detail
