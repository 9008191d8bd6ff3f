// A least-significant-digit radix sort, with digits sized to the number of pairs.
#include "sapwood/base/radix_sort.hpp"

namespace sapwood::detail {
namespace {

/// Counts the digits of all passes in one go.
template <u32 Passes>
void count_digits(const Pair* pairs, u32 count, u32 digit_bits, u32* counters) {
  const u32 mask = (1U << digit_bits) - 1;
  for (u32 i = 0; i < count; ++i) {
    const u32 key = key_in(pairs[i]);
    for (u32 pass = 0; pass < Passes; ++pass) ++counters[pass << digit_bits | (key >> pass * digit_bits & mask)];
  }
}

}  // namespace

Pair* radix_sort(Pair* pairs, Pair* spare, u32 count, u32 bits, u32* counters, u32 most_bits) {
  // A pass costs its counters as well as its pairs, so few pairs take more passes with fewer counters.
  const u32 widest = minimum(maximum<u32>(bit_width(count) + 1, 8), most_bits);
  const u32 passes = maximum<u32>((bits + widest - 1) / widest, 1);
  const u32 digit_bits = (bits + passes - 1) / passes;
  const u32 mask = (1U << digit_bits) - 1;
  __builtin_memset(counters, 0, std::size_t{passes} * 4 << digit_bits);
  constexpr void (*counting[])(const Pair*, u32, u32, u32*) = {count_digits<1>, count_digits<2>, count_digits<3>,
                                                               count_digits<4>};
  counting[passes - 1](pairs, count, digit_bits, counters);

  for (u32 pass = 0; pass < passes; ++pass, counters += mask + 1) {
    const u32 shift = 32 + pass * digit_bits;
    if (counters[pairs[0] >> shift & mask] == count) continue;
    for (u32 digit = 0, start = 0; digit <= mask; ++digit) {
      const u32 size = counters[digit];
      counters[digit] = start;
      start += size;
    }
    for (u32 i = 0; i < count; ++i) {
      const u64 pair = pairs[i];
      spare[counters[pair >> shift & mask]++] = pair;
    }
    Pair* const sorted = spare;
    spare = pairs;
    pairs = sorted;
  }
  return pairs;
}

}  // namespace sapwood::detail
