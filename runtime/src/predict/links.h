// The links, which turn a row's sums into answers. They work in integers, so that no maths library or compiler flag
// can change a result. docs/model-format.md specifies them.
//
// This is C99. The runtime compiles it, and the generator copies into a predictor the functions that it needs, with
// the predictor's name for the prefix. So a function holds no blank line, and follows those that it calls.
#pragma once

#include <stdint.h>

// A predictor has its own form of these, which keeps tables in flash on AVR.
#define LINKS_TABLE(type, table, count) static const type table[count]
#define LINKS_READ(table, i) (*((table) + (i)))

// In a predictor these are unsigned, and as narrow as its model allows. No result depends on their width.
typedef int64_t links_sum_t;    // NOLINT(modernize-use-using)
typedef uint64_t links_wide_t;  // NOLINT(modernize-use-using)

// A float and its bits. Every predictor has this type already.
// NOLINTNEXTLINE(modernize-use-using)
typedef union __attribute__((may_alias)) {
  float real;
  uint32_t word;
} links_cell_t;

/* The position of the highest set bit of a number that is not 0. */
static inline int links_top_bit(uint64_t value) {
#if defined(__GNUC__)
  return 63 - __builtin_clzll(value);
#else
  int bit = 0;
  while ((value >>= 1) != 0) {
    ++bit;
  }
  return bit;
#endif
}

/* numerator / denominator * 2^-shift, within one float step. What is too small for a normal float gives 0. */
static inline float links_quotient(int64_t numerator, uint64_t denominator, int shift) {
  const uint64_t magnitude = (uint64_t)(numerator < 0 ? -numerator : numerator);
  links_cell_t result;
  if (magnitude == 0) {
    return 0.0f;
  }
  const int high = links_top_bit(magnitude), low = links_top_bit(denominator);
  const int exponent = high - low - 30 - shift;
  if (exponent < -155) {
    return 0.0f;
  }
  /* With 62 bits above and 32 below, the quotient lies between 2^29 and 2^31. */
  result.real = (float)(int32_t)(((magnitude << (63 - high)) >> 2) / ((denominator << (63 - low)) >> 32));
  result.word += ((uint32_t)exponent << 23) + (numerator < 0 ? 0x80000000u : 0u);
  return result.real;
}

/* 2^-x with 31 fraction bits, for a fraction x of 32 bits: ten terms of the Taylor series, (-x ln 2)^k / k!. */
LINKS_TABLE(uint32_t, links_terms, 10) = {219u,      2838u,      32755u,     330788u,     2863360u,
                                          20654775u, 119194166u, 515882496u, 1488522236u, 2147483648u};
static inline uint32_t links_half_power(uint32_t x) {
  uint32_t sum = 0;
  for (int k = 0; k < 10; ++k) {
    sum = LINKS_READ(links_terms, k) - (uint32_t)(((uint64_t)sum * x) >> 32);
  }
  return sum;
}

/* x log2(e) with 32 fraction bits, for an x with 24. */
static inline uint64_t links_base_two(uint32_t x) { return ((uint64_t)x * 3098164009u) >> 23; }

/* Each cell's word is a gap, with 24 fraction bits, and the least is 0. They become probabilities in proportion to
 * e^-gap. */
static inline void links_softmax(links_cell_t* cells, uint32_t count) {
  uint64_t total = 0; /* with 47 fraction bits */
  for (uint32_t k = 0; k < count; ++k) {
    const uint64_t y = links_base_two(cells[k].word);
    if ((y >> 32) < 48) {
      total += (((uint64_t)links_half_power((uint32_t)y) << 16) >> (y >> 32));
    }
  }
  for (uint32_t k = 0; k < count; ++k) {
    const uint64_t y = links_base_two(cells[k].word);
    cells[k].real = links_quotient(links_half_power((uint32_t)y), total, (int)(y >> 32) - 16);
  }
}

static inline uint32_t links_first_largest(const int64_t* sums, uint32_t count) {
  uint32_t best = 0;
  for (uint32_t k = 1; k < count; ++k) {
    if (sums[k] > sums[best]) {
      best = k;
    }
  }
  return best;
}

static inline int64_t links_largest(const int64_t* sums, uint32_t count) {
  int64_t largest = sums[0];
  for (uint32_t k = 1; k < count; ++k) {
    largest = sums[k] > largest ? sums[k] : largest;
  }
  return largest;
}

static inline uint64_t links_total(const int64_t* sums, uint32_t count) {
  int64_t total = 0;
  for (uint32_t k = 0; k < count; ++k) {
    total += sums[k];
  }
  return (uint64_t)total;
}

/* Each class's share of the votes. */
static inline void links_vote_shares(const int64_t* sums, uint32_t count, float* p) {
  const uint64_t total = links_total(sums, count);
  for (uint32_t k = 0; k < count; ++k) {
    p[k] = links_quotient(total == 0 ? 1 : sums[k], total == 0 ? count : total, 0);
  }
}

/* The sums have `bits` fraction bits. */
static inline void links_boosted_scores(const int64_t* sums, uint32_t count, int bits, float* scores) {
  for (uint32_t k = 0; k < count; ++k) {
    scores[k] = links_quotient(sums[k], 1, bits);
  }
}

/* The softmax of sums that have `bits` fraction bits, at most 24. A gap above 127 counts as 127. */
static inline void links_boosted_probabilities(const int64_t* sums, uint32_t count, int bits, float* p) {
  links_cell_t* cells = (links_cell_t*)p;
  const int64_t largest = links_largest(sums, count);
  const uint32_t limit = ((uint32_t)127 << bits);
  for (uint32_t k = 0; k < count; ++k) {
    const uint64_t gap = (uint64_t)(largest - sums[k]);
    cells[k].word = ((gap < limit ? (uint32_t)gap : limit) << (24 - bits));
  }
  links_softmax(cells, count);
}

/* The low bits that AdaBoost leaves out of its votes, so that its products fit 64 bits. */
static inline int links_excess_bits(uint64_t total) { return (total >> 39) == 0 ? 0 : links_top_bit(total) - 38; }

/* With K classes, score k is (K sum[k] - total) / ((K - 1) total). Two classes give one: score 1 - score 0. */
static inline void links_samme_scores(const int64_t* sums, uint32_t count, uint64_t total, float* scores) {
  const int drop = links_excess_bits(total);
  if (count == 2) {
    *scores = links_quotient(sums[1] - sums[0], total, -1);
    return;
  }
  for (uint32_t k = 0; k < count; ++k) {
    scores[k] = links_quotient((sums[k] >> drop) * count - (int64_t)(total >> drop), (total >> drop) * (count - 1), 0);
  }
}

/* The softmax of score / (K - 1), in which a class trails by K (largest - sum[k]) / ((K - 1)^2 total). */
static inline void links_samme_probabilities(const int64_t* sums, uint32_t count, uint64_t total, float* p) {
  links_cell_t* cells = (links_cell_t*)p;
  const int64_t largest = links_largest(sums, count);
  const int drop = links_excess_bits(total);
  /* With no votes or one class every gap is 0, and any divisor will do. */
  const uint64_t kept = total != 0 ? (total >> drop) : 1, others = count > 1 ? count - 1 : 1;
  for (uint32_t k = 0; k < count; ++k) {
    cells[k].word = (uint32_t)((((uint64_t)(largest - sums[k]) >> drop) << 24) / kept * count / (others * others));
  }
  links_softmax(cells, count);
}

/* A class's gap, with 12 fraction bits, is how far it trails the label, times scale / 2^shift, up to the ceiling. */
static inline void links_calibrated_probabilities(const int64_t* sums, uint32_t count, uint32_t label, uint32_t scale,
                                                  int shift, uint32_t ceiling, float* p) {
  links_cell_t* cells = (links_cell_t*)p;
  const int64_t most = ((int64_t)1 << 47); /* so that the product fits 64 bits */
  for (uint32_t k = 0; k < count; ++k) {
    const int64_t behind = sums[label] - sums[k];
    const uint64_t scaled = (((uint64_t)(behind < most ? behind : most) * scale) >> shift);
    uint32_t gap = scaled < ceiling ? (uint32_t)scaled : ceiling;
    if (gap == 0 && k < label) {
      gap = 1; /* the first of the most probable classes stays the label */
    }
    cells[k].word = (gap << 12);
  }
  links_softmax(cells, count);
}

/* part / total in percent, by a long division to 12 fraction bits, for which a small CPU needs no library routine.
 * The type holds twice the total, which is not 0. */
static inline uint8_t links_rounded_percent(links_wide_t part, links_wide_t total) {
  uint32_t digits = 0;
  for (int bit = 0; bit <= 12; ++bit) {
    digits *= 2;
    if (part >= total) {
      part -= total;
      ++digits;
    }
    part *= 2;
  }
  return (uint8_t)((digits * 100 + 2100) >> 12);
}

/* The label's share of the votes, in percent. With no votes, all classes are equal. */
static inline uint8_t links_share_percent(const links_sum_t* sums, uint32_t count, uint32_t label) {
  links_wide_t total = 0;
  for (uint32_t k = 0; k < count; ++k) {
    total += (links_wide_t)sums[k];
  }
  return links_rounded_percent(total == 0 ? 1 : (links_wide_t)sums[label], total == 0 ? count : total);
}

/* 2^24 e^-gap, within 0.3%, for a gap of at most 20 with 12 fraction bits. That is 2^-y for y = gap log2(e), and a
 * parabola through 1 and 1/2 stands for 2 to the minus y's fraction. */
static inline uint32_t links_rough_power(uint32_t gap) {
  const uint32_t y = ((gap * 5909) >> 12), fraction = (y & 4095);
  return (0x1000000u - fraction * (2751 - ((fraction * 703) >> 12))) >> (y >> 12);
}

/* The label's probability in percent, where each class's is in proportion to e^-gap. A gap, with 12 fraction bits, is
 * how far the class's sum trails that of `top`, times unit * scale / 2^shift, up to the ceiling. */
static inline uint8_t links_softmax_percent(const links_sum_t* sums, uint32_t count, uint32_t top, uint32_t label,
                                            uint32_t unit, uint32_t scale, int shift, uint32_t ceiling) {
  const uint64_t most = ((uint64_t)1 << 47); /* so that the product fits 64 bits */
  links_wide_t part = 0, total = 0;
  for (uint32_t k = 0; k < count; ++k) {
    const uint64_t behind = (uint64_t)(links_sum_t)(sums[top] - sums[k]) * unit;
    const uint64_t gap = (((behind < most ? behind : most) * scale) >> shift);
    const uint32_t power = links_rough_power(gap < ceiling ? (uint32_t)gap : ceiling);
    total += power;
    if (k == label) {
      part = power;
    }
  }
  return links_rounded_percent(part, total);
}

/* 2^-(sum / trees), where the sum has `bits` fraction bits and sum / trees is below 2^31. */
static inline float links_anomaly(uint64_t sum, uint32_t trees, int bits) {
  if (trees == 0) {
    return 0.5f;
  }
  const uint64_t y = ((sum / trees) << (32 - bits)) + ((sum % trees) << (32 - bits)) / trees;
  return (y >> 32) > 127 ? 0.0f : links_quotient(links_half_power((uint32_t)y), 1, (int)(y >> 32) + 31);
}

/* |x| log2(e) with 32 fraction bits, from the bits of x. From |x| = 128 on it is 200, beyond what a float can show. */
static inline uint64_t links_float_base_two(uint32_t word) {
  const uint32_t exponent = ((word >> 23) & 0xFFu);
  if (exponent > 133) {
    return ((uint64_t)200 << 32);
  }
  /* |x| is its 24 digits times 2^(exponent - 150), and the constant has 39 fraction bits. */
  return exponent < 94 ? 0 : ((((word & 0x7FFFFFu) | 0x800000u) * (uint64_t)793129986396) >> (157 - exponent));
}

/* digits * 2^exponent, rounded to a float, and at most the greatest finite one. The digits are not 0. */
static inline float links_rounded_float(uint32_t digits, int exponent) {
  links_cell_t result;
  for (; digits < 0x80000000u; digits *= 2) {
    --exponent;
  }
  /* The top digit adds 1 to this field of the float. A denormal has no such digit, and keeps fewer than 24. */
  const int field = exponent + 157, dropped = field < 0 ? 8 - field : 8;
  result.word = dropped > 32 ? 0 : (((digits >> (dropped - 1)) + 1) >> 1);
  result.word += field < 0 ? 0 : ((uint32_t)field << 23);
  result.word = result.word < 0x7F7FFFFFu ? result.word : 0x7F7FFFFFu;
  return result.real;
}

/* e^x, within one float step. It is finite for every x. */
static inline float links_exponential(float x) {
  links_cell_t cell;
  cell.real = x;
  const uint64_t y = links_float_base_two(cell.word), bias = ((uint64_t)256 << 32);
  /* e^x is 2^(256 - z). */
  const uint64_t z = (cell.word >> 31) != 0 ? bias + y : bias - y;
  return links_rounded_float(links_half_power((uint32_t)z), 256 - 31 - (int)(z >> 32));
}

/* 1 / (1 + e^-x), within one float step. For a negative x, that is e^-|x| / (1 + e^-|x|). */
static inline float links_logistic(float x) {
  links_cell_t cell;
  cell.real = x;
  const uint64_t y = links_float_base_two(cell.word);
  const int negative = (int)(cell.word >> 31), halvings = (int)(y >> 32);
  /* With 30 fraction bits: e^-|x| is power / 2^halvings. */
  const uint32_t power = links_half_power((uint32_t)y) / 2, one = 0x40000000u;
  const uint32_t divisor = one + (halvings < 31 ? (power >> halvings) : 0);
  /* Long division, for which a small CPU needs no library routine. */
  uint32_t digits = 0, rest = negative ? power : one;
  for (int bit = 0; bit < 32; ++bit) {
    digits = 2 * digits + (rest >= divisor ? 1u : 0u);
    rest = 2 * (rest >= divisor ? rest - divisor : rest);
  }
  return links_rounded_float(digits, negative ? -31 - halvings : -31);
}
