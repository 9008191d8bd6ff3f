// The crown of a tree is its first few splits. Testing all of them on whole vectors of rows costs less than letting
// each row find its way, and needs no gathers, which many CPUs run slowly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sapwood {

/// Every row starts at exit 0. Step i moves the rows at exit `from` that go right to the new exit i + 1.
/// Exits are numbered in floats, so that they share the masks of the comparisons.
struct CrownStep {
  const float* column;
  float threshold;
  float from;
  bool missing_left;
};

/// Row counts are multiples of this.
inline constexpr std::uint32_t crown_rows = 64;
inline constexpr std::uint32_t max_crown_steps = 31;

struct CrownKernel {
  /// The size beyond which a crown no longer pays: one less than a power of two.
  std::uint32_t max_steps;
  void (*find_exits)(const CrownStep* steps, std::uint32_t n_steps, std::uint32_t n_rows, float* exits);
};

extern const CrownKernel crown_sse2;
extern const CrownKernel crown_avx2;
extern const CrownKernel crown_avx512;
extern const CrownKernel crown_neon;

}  // namespace sapwood
