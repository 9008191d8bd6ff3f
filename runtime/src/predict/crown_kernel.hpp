// Takes vectors of rows through a crown, on any instruction set.
#pragma once

#include <xsimd/xsimd.hpp>

#include "predict/crown.hpp"

namespace sapwood {

template <class Arch>
void find_exits(const CrownStep* steps, std::uint32_t n_steps, std::uint32_t n_rows, float* exits) {
  using Floats = xsimd::batch<float, Arch>;
  constexpr std::size_t vectors = 4;  // share the cost of reading a step
  static_assert(crown_rows % (vectors * Floats::size) == 0);
  for (std::size_t row = 0; row < n_rows; row += vectors * Floats::size) {
    Floats to(0.F);
    Floats at[vectors] = {to, to, to, to};
    for (const CrownStep* step = steps; step != steps + n_steps; ++step) {
      const Floats threshold(step->threshold);
      const Floats from(step->from);
      to += Floats(1.F);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < vectors; ++i) {
        const Floats x = Floats::load_unaligned(step->column + row + i * Floats::size);
        // NaN fails either comparison.
        const auto right = step->missing_left ? x > threshold : ~(x <= threshold);
        at[i] = xsimd::select(right & (at[i] == from), to, at[i]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vectors; ++i) at[i].store_unaligned(exits + row + i * Floats::size);
  }
}

/// Each further level doubles a crown's cost and saves each row one step, so wider vectors afford more levels.
template <class Arch>
inline constexpr CrownKernel crown_kernel = {2 * xsimd::batch<float, Arch>::size - 1, find_exits<Arch>};

}  // namespace sapwood
