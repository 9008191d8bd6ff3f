// The logarithms.
#include "base/math.hpp"

namespace sapwood::detail {
namespace {

constexpr int table_bits = 6;
constexpr double log2_e = 0x1.71547652b82fep0;

/// For each of 64 slices of [1, 2): a multiplier that brings the slice to just over 1, and -log2 of it.
struct LogTable {
  std::uint32_t reciprocal[1 << table_bits];  // 31 fraction bits
  std::uint32_t logarithm[1 << table_bits];   // 32 fraction bits
};

constexpr LogTable make_log_table() {
  LogTable table{};
  for (std::uint32_t i = 0; i < 1U << table_bits; ++i) {
    const std::uint64_t start = (1U << table_bits) + i;
    table.reciprocal[i] = static_cast<std::uint32_t>(((std::uint64_t{1} << (31 + table_bits)) + start - 1) / start);
    const double reciprocal = table.reciprocal[i] * 0x1p-31;
    const double twice = twice_atanh((1 - reciprocal) / (1 + reciprocal), 17) * log2_e * 0x1p33;
    table.logarithm[i] = static_cast<std::uint32_t>((static_cast<std::uint64_t>(twice) + 1) / 2);
  }
  return table;
}

constexpr LogTable log_table = make_log_table();

constexpr std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

}  // namespace

double log(double x) {
  // x = 2^twos * m, with m from sqrt(1/2) to sqrt(2).
  const int twos = exponent_of(x * 0x1.6a09e667f3bcdp0);
  const double m = x * power_of_two(-twos);
  const double t = (m - 1) / (m + 1);
  const double t2 = t * t;
  const double t4 = t2 * t2;
  const double even = 1 + t4 * (1.0 / 5 + t4 * (1.0 / 9 + t4 * (1.0 / 13 + t4 * (1.0 / 17))));
  const double odd = 1.0 / 3 + t4 * (1.0 / 7 + t4 * (1.0 / 11 + t4 * (1.0 / 15 + t4 * (1.0 / 19))));
  return twos * ln2_high + (2 * t * (even + t2 * odd) + twos * ln2_low);
}

std::int64_t x_log_x(std::uint32_t x) {
  if (x == 0) return 0;
  const auto zeros = static_cast<std::uint32_t>(__builtin_clz(x));
  const std::uint32_t mantissa = x << zeros;
  const std::uint32_t slice = mantissa >> (31 - table_bits) & ((1U << table_bits) - 1);
  // With 32 fraction bits: r < 1/64, and ln(1 + r) = r - r^2 (1/2 - r (1/3 - r/4)) to within 2^-32.
  const auto r = static_cast<std::uint32_t>(std::uint64_t{mantissa} * log_table.reciprocal[slice] >> 30);
  const std::uint32_t ln = r - high_product(r, high_product(r, 0x80000000 - high_product(r, 0x55555555 - r / 4)));
  const std::uint64_t fraction = std::uint64_t{log_table.logarithm[slice]} + ln + high_product(ln, 0x71547653);
  const std::uint64_t whole = std::uint64_t{x} * (31 - zeros) << x_log_x_bits;
  constexpr int dropped = 32 - x_log_x_bits;
  return static_cast<std::int64_t>(whole + ((fraction * x + (1U << (dropped - 1))) >> dropped));
}

}  // namespace sapwood::detail
