// Random draws that are keyed on what they are for, and so never depend on the order of work.
#pragma once

#include "sapwood/base/standard.hpp"

namespace sapwood::detail {

inline constexpr std::uint64_t mix_step = 0x9E3779B97F4A7C15U;
inline constexpr std::uint64_t mix_first_factor = 0xBF58476D1CE4E5B9U;
inline constexpr std::uint64_t mix_second_factor = 0x94D049BB133111EBU;

/// Modulo 2^64.
[[gnu::always_inline]] constexpr std::uint64_t times(std::uint64_t x, std::uint64_t factor) {
#if defined(__ARM_ARCH_6M__)
  // A Cortex-M0 has no long multiplication, and the library's is twice as long as this is for a constant factor.
  const auto a = static_cast<std::uint32_t>(x);
  const auto b = static_cast<std::uint32_t>(factor);
  const std::uint32_t low = (a & 0xFFFF) * (b & 0xFFFF);
  const std::uint32_t middle = (a >> 16) * (b & 0xFFFF) + (low >> 16);
  const std::uint32_t carried = (a & 0xFFFF) * (b >> 16) + (middle & 0xFFFF);
  const std::uint32_t high = (a >> 16) * (b >> 16) + (middle >> 16) + (carried >> 16) +
                             a * static_cast<std::uint32_t>(factor >> 32) + static_cast<std::uint32_t>(x >> 32) * b;
  return std::uint64_t{high} << 32 | a * b;
#else
  return x * factor;
#endif
}

/// SplitMix64's mixer.
#if defined(__OPTIMIZE_SIZE__)
[[gnu::noinline]]  // GCC takes its 64-bit arithmetic for short, and would copy it to each caller
#endif
constexpr std::uint64_t
mix(std::uint64_t key, std::uint64_t name) {
  std::uint64_t x = key + times(name + 1, mix_step);
  x = times(x ^ x >> 30, mix_first_factor);
  x = times(x ^ x >> 27, mix_second_factor);
  return x ^ x >> 31;
}

/// The names of a key's independent uses.
enum class Use : std::uint8_t {
  left_child,
  right_child,
  features,
  thresholds,
  rows,
  nodes,
  targets,
  hold_out,
  trees,
  subset
};

/// A key for the thing called `name`, a number or a Use, within the thing that `key` stands for.
template <class Name>
constexpr std::uint64_t derive(std::uint64_t key, Name name) {
  return mix(key, static_cast<std::uint64_t>(name));
}

/// Maps 32 random bits to 0, 1, ... `count` - 1.
#if defined(__ARM_ARCH_6M__)
[[gnu::noinline]]
#endif
constexpr std::uint32_t
scale_below(std::uint32_t bits, std::uint32_t count) {
#if defined(__ARM_ARCH_6M__)
  if (count <= 0xFFFF) return ((bits >> 16) * count + ((bits & 0xFFFF) * count >> 16)) >> 16;
#endif
  return static_cast<std::uint32_t>(std::uint64_t{bits} * count >> 32);
}

class Random {
 public:
  constexpr explicit Random(std::uint64_t key) : key_(key) {}

  constexpr std::uint64_t bits() {
    // Draw n is mix(key, n), which needs no multiplication by n if the key moves on instead.
    const std::uint64_t drawn = mix(key_, 0);
    key_ += mix_step;
    return drawn;
  }
  constexpr std::uint32_t below(std::uint32_t count) { return scale_below(static_cast<std::uint32_t>(bits()), count); }
  /// Uniform in [0, 1).
  constexpr double unit() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }

 private:
  std::uint64_t key_;
};

/// Picks exactly `wanted` of `candidates` items, all sets being equally likely, as they pass by in order.
struct Selection {
  std::uint32_t wanted = 0;
  std::uint32_t candidates = 0;

  constexpr bool takes_next(Random& random) {
    const bool taken = random.below(candidates--) < wanted;
    wanted -= taken ? 1 : 0;
    return taken;
  }
};

}  // namespace sapwood::detail
