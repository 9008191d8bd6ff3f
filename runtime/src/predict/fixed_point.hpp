// The integer arithmetic of the links. Generated code repeats it step for step, so that both give the same bits.
// "Qn" is an unsigned number with n fraction bits.
#pragma once

#include <cstdint>

#include "sapwood/model/format.hpp"

namespace sapwood::fixed_point {

/// The position of the highest set bit of a nonzero number.
inline int top_bit(std::uint64_t value) { return 63 - __builtin_clzll(value); }

/// numerator / denominator * 2^-shift, within one float32 step. 0 for what is too small to be a normal float32.
inline float quotient(std::uint64_t numerator, std::uint64_t denominator, int shift) {
  if (numerator == 0) return 0;
  const int high = top_bit(numerator);
  const int low = top_bit(denominator);
  const int exponent = high - low - 30 - shift;
  if (exponent < -155) return 0;
  // With 62 bits above and 32 below, the quotient lies between 2^29 and 2^31.
  const std::uint64_t digits = (numerator << (63 - high) >> 2) / (denominator << (63 - low) >> 32);
  const auto rounded = static_cast<float>(static_cast<std::int32_t>(digits));
  return bit_cast<float>(bit_cast<std::uint32_t>(rounded) + (static_cast<std::uint32_t>(exponent) << 23));
}

inline float signed_quotient(std::int64_t numerator, std::uint64_t denominator, int shift) {
  const float magnitude =
      quotient(static_cast<std::uint64_t>(numerator < 0 ? -numerator : numerator), denominator, shift);
  return numerator < 0 ? -magnitude : magnitude;
}

/// 2^-x in Q31, for a Q32 fraction x: the Taylor series, whose term k is (-x ln 2)^k / k!, as far as k = 9.
inline std::uint32_t half_power(std::uint32_t x) {
  static constexpr std::uint32_t terms[] = {219,      2838,      32755,     330788,     2863360,
                                            20654775, 119194166, 515882496, 1488522236, 2147483648};
  std::uint32_t sum = 0;
  for (const std::uint32_t term : terms) sum = term - static_cast<std::uint32_t>(std::uint64_t{sum} * x >> 32);
  return sum;
}

/// The Q32 y for which 2^-y = e^-x, where x has `bits` fraction bits, at most 24. An x above 127 counts as 127.
inline std::uint64_t base_two(std::uint64_t x, int bits) {
  constexpr std::uint64_t log2_e = 3098164009;  // Q31
  const std::uint64_t limit = std::uint64_t{127} << bits;
  return ((x < limit ? x : limit) << (24 - bits)) * log2_e >> 23;
}

/// Writes `count` probabilities in proportion to e^-gap(k). A gap has `bits` fraction bits, and the least is 0.
template <class Gap>
void softmax(std::uint32_t count, int bits, const Gap& gap, float* out) {
  std::uint64_t total = 0;  // Q47
  for (std::uint32_t k = 0; k < count; ++k) {
    const std::uint64_t y = base_two(gap(k), bits);
    if (y >> 32 < 48) total += std::uint64_t{half_power(static_cast<std::uint32_t>(y))} << 16 >> (y >> 32);
  }
  for (std::uint32_t k = 0; k < count; ++k) {
    const std::uint64_t y = base_two(gap(k), bits);
    out[k] = quotient(half_power(static_cast<std::uint32_t>(y)), total, static_cast<int>(y >> 32) - 16);
  }
}

/// 2^-(sum / count), where `sum` has `bits` fraction bits and sum / count is below 2^31.
inline float half_power_of_mean(std::uint64_t sum, std::uint32_t count, int bits) {
  const std::uint64_t y = (sum / count << (32 - bits)) + (sum % count << (32 - bits)) / count;
  if (y >> 32 > 127) return 0;
  return quotient(half_power(static_cast<std::uint32_t>(y)), 1, static_cast<int>(y >> 32) + 31);
}

}  // namespace sapwood::fixed_point
