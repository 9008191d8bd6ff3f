// Takes vectors of rows through the top levels of a tree.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

template <class Isa>
void find_exits(const TopSplit* splits, u32 n_splits, u32 n_rows, float* exits) {
  using F = Floats<Isa>;
  constexpr std::size_t vectors = 4;  // share the cost of reading a split
  static_assert(top_level_rows % (vectors * F::size) == 0);
  for (std::size_t row = 0; row < n_rows; row += vectors * F::size) {
    F to(0.F);
    F at[vectors] = {to, to, to, to};
    for (const TopSplit* split = splits; split != splits + n_splits; ++split) {
      const F threshold(split->threshold);
      const F from(split->from);
      to += F(1.F);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < vectors; ++i) {
        const F x = F::load_unaligned(split->column + row + i * F::size);
        // NaN fails either comparison.
        const auto right = split->missing_left ? x > threshold : ~(x <= threshold);
        at[i] = xsimd::select(right & (at[i] == from), to, at[i]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vectors; ++i) at[i].store_unaligned(exits + row + i * F::size);
  }
}

}  // namespace sapwood::detail
