// What the runtime and the generator pass to links_softmax_percent(), so that both give the same confidence.
#pragma once

#include "sapwood/model/model.hpp"

namespace sapwood {

/// A class that trails the most probable by d has the gap d * scale >> shift, with 12 fraction bits, up to the ceiling.
struct GapScale {
  std::uint32_t scale;
  int shift;
  std::uint32_t ceiling;
};

/// 20: so far behind, a class counts for nothing.
inline constexpr std::uint32_t greatest_gap = 20U << format::Calibration::fraction_bits;

/// For a classifier whose probabilities are a softmax. `top` is the most probable class, and `total` is that of the
/// sums.
GapScale gap_scale(const Model& model, std::uint32_t top, std::uint64_t total);

}  // namespace sapwood
