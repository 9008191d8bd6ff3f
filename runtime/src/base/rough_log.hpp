// The float32 logarithm with which the entropy screens work, for single numbers and for vectors.
#pragma once

namespace sapwood::detail {

/// log2(1 + t) for t in [0, 1], to within 4e-6: Chebyshev's interpolation of degree 6.
template <class Floats>
[[gnu::always_inline]] inline Floats rough_log2_of_one_plus(const Floats& t) {
  constexpr float terms[] = {0.117613084F, -0.272697565F, 0.454508492F, -0.717312780F, 1.44245353F, 2.44343872e-6F};
  Floats sum(-0.0245685347F);
  for (const float term : terms) sum = sum * t + Floats(term);
  return sum;
}

}  // namespace sapwood::detail
