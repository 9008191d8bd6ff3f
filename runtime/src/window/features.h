// The features of a window, in integers. docs/window-features.md has the formulas. A window has at most 2^14 samples of
// 16 bits, so a sum of differences between samples is below 2^30. Nothing relies on an int's having more than 16 bits.
//
// This is C99. The runtime compiles it, and the generator copies into a predictor the functions that it needs, with the
// predictor's name for the prefix. So a function holds no blank line, and follows those that it calls; and each `case`
// is one line, which the generator leaves out if no feature needs it. Whoever includes this defines the WINDOW_ macros
// and the constants that the cases name.
#pragma once

#include "window/samples.h"
#include "window/signals.h"

/* About 64 log2(1 + total): exact at powers of two, and straight between them. 2 gives 96, and 3 gives 128. */
WINDOW_FUNCTION int16_t window_level(uint32_t total) {
  uint32_t bits = total + 1;
  int top = 31;
  for (int step = 16; step != 0; step /= 2) {
    if ((bits >> (32 - step)) == 0) {
      bits <<= step;
      top -= step;
    }
  }
  return (int16_t)(64 * top + (int)((bits >> 25) & 63u));
}

/* The mean of n samples, rounded down, from their sum. Long division spares a small CPU a library routine. */
WINDOW_FUNCTION int32_t window_divide(int32_t sum, size_t n) {
  uint32_t step = (uint32_t)n << 15, left = (uint32_t)sum + step;
  int32_t mean = INT16_MIN;
  for (int32_t bit = (int32_t)1 << 15; bit != 0; bit >>= 1, step >>= 1) {
    if (left >= step) {
      left -= step;
      mean += bit;
    }
  }
  return mean;
}

/* The mean of a part. `place` is 0, or where the second of a pair lies. */
WINDOW_FUNCTION int32_t window_mean(window_t* w, unsigned part, size_t place) {
  window_visit(w, part);
  const size_t n = w->to - w->at;
  int32_t sum = 0;
  while (window_next(w, 0)) {
    const int16_t *x = w->begin + place, *end = w->end + place;
    do {
      sum += *x;
    } while (++x != end);
  }
  return window_divide(sum, n);
}

/* The whole signal's mean, worked out once. */
WINDOW_FUNCTION int32_t window_centre(window_t* w) {
  if (w->mean == INT32_MIN) {
    w->mean = window_mean(w, 1, 0);
  }
  return w->mean;
}

/* The level of a part's distances from the whole signal's mean. */
WINDOW_FUNCTION int16_t window_deviation(window_t* w, unsigned part) {
  if (part == 1 && w->deviation >= 0) {
    return w->deviation;
  }
  const int32_t mean = window_centre(w);
  uint32_t total = 0;
  for (window_visit(w, part); window_next(w, 0);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      total += (uint32_t)window_abs(*x - mean);
    } while (++x != end);
  }
  const int16_t level = window_level(total);
  if (part == 1) {
    w->deviation = level;
  }
  return level;
}

/* A level less that of the deviation: the logarithm of a ratio, which does not grow with the signal. */
WINDOW_FUNCTION int16_t window_relative(window_t* w, int16_t level) {
  return (int16_t)(level - window_deviation(w, 1));
}

/* The greatest value; or with `flip` at -1 the least, since flipping all bits reverses the order. */
WINDOW_FUNCTION int16_t window_extreme(window_t* w, int flip) {
  int greatest = INT16_MIN;
  for (window_visit(w, 1); window_next(w, 0);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      greatest = (*x ^ flip) > greatest ? *x ^ flip : greatest;
    } while (++x != end);
  }
  return (int16_t)(greatest ^ flip);
}

/* How often the signal passes its mean. */
WINDOW_FUNCTION int16_t window_crossings(window_t* w) {
  const int32_t mean = window_centre(w);
  uint32_t total = 0;
  for (window_visit(w, 1); window_next(w, 1);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      total += (uint32_t)((mean - x[0]) ^ (mean - x[1])) >> 31;
    } while (++x != end);
  }
  return (int16_t)total;
}

/* The level of the greatest step up from one value to the next; or with `sign` at -1, down. */
WINDOW_FUNCTION int16_t window_step(window_t* w, int32_t sign) {
  int32_t greatest = 0;
  for (window_visit(w, 1); window_next(w, 1);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      const int32_t step = sign * ((int32_t)x[1] - x[0]);
      greatest = step > greatest ? step : greatest;
    } while (++x != end);
  }
  return window_level((uint32_t)greatest);
}

/* The level of the distances between values that lie `lag` apart. It is low if the signal repeats after that lag. */
WINDOW_FUNCTION int16_t window_change(window_t* w, unsigned lag) {
  uint32_t total = 0;
  for (window_visit(w, 1); window_next(w, lag);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      total += (uint32_t)window_abs((int32_t)x[lag] - x[0]);
    } while (++x != end);
  }
  return window_level(total);
}

/* A wave of two parabolas, close to a sine, with a period of 32 and peaks of 64. */
WINDOW_INLINE int window_wave(unsigned phase) {
  const int from_middle = (int)(phase & 31u) - 16;
  return from_middle * (16 - (from_middle < 0 ? -from_middle : from_middle));
}

/* The level of what makes `bin` cycles in 32 values, over all whole frames of 32. A frame's weights rise from 1 to 16
 * and fall again. They add up to 272, so each sum is below 272 * 64 * 2^16, and all 512 frames stay below 2^32. */
WINDOW_FUNCTION int16_t window_spectrum(window_t* w, unsigned bin) {
  const int32_t mean = window_centre(w);
  const int32_t sign = bin % 2 != 0 ? -1 : 1; /* half a frame on, the waves are the same but for this */
  uint32_t total = 0;
  for (window_visit(w, 1); window_next(w, 0);) {
    for (const int16_t* x = w->begin; w->end - x >= 32; x += 32) {
      int32_t sine = 0, cosine = 0;
      for (unsigned i = 0; i < 16; ++i) {
        const int32_t weighted = (x[i] - mean) * (int32_t)(i + 1) + sign * (x[i + 16] - mean) * (int32_t)(16 - i);
        sine += weighted * window_wave(bin * i);
        cosine += weighted * window_wave(bin * i + 8);
      }
      total += ((uint32_t)window_abs(sine) + (uint32_t)window_abs(cosine)) >> 9;
    }
  }
  return window_level(total);
}

/* For a pair (u, v) about its mean, the level of the positive terms less that of the negative ones. With `lag` at 0 a
 * term is u v. At 1 it is u v' - v u', with the next point's u' and v': the area that the pair sweeps anticlockwise. */
WINDOW_FUNCTION int16_t window_pair(window_t* w, unsigned lag) {
  const int32_t mean_u = window_centre(w), mean_v = window_mean(w, 1, WINDOW_BLOCK / 2);
  uint64_t positive = 0, negative = 0;
  for (window_visit(w, 1); window_next(w, lag);) {
    const int16_t *x = w->begin, *end = w->end;
    do {
      const int32_t u = (x[0] - mean_u) >> 1, next_u = (x[lag] - mean_u) >> 1;
      const int32_t v = (x[WINDOW_BLOCK / 2] - mean_v) >> 1, next_v = (x[WINDOW_BLOCK / 2 + lag] - mean_v) >> 1;
      const int32_t term = u * next_v - (int32_t)lag * v * next_u;
      const uint32_t gain = (uint32_t)(term > 0 ? term : 0);
      positive += gain;
      negative += gain - (uint32_t)term;
    } while (++x != end);
  }
  while (((positive | negative) >> 31) != 0) {
    positive >>= 1;
    negative >>= 1;
  }
  return (int16_t)(window_level((uint32_t)positive) - window_level((uint32_t)negative));
}

/* In hexadecimal, `feature` reads CCSHFFAA: channel, source, halvings, family, argument. */
WINDOW_FUNCTION int16_t window_feature(window_t* w, uint32_t feature) {
  const unsigned argument = (unsigned)(feature & 255u);
  window_open(w, (uint8_t)(feature >> 24), (uint8_t)((feature >> 20) & 15u), (uint8_t)((feature >> 16) & 15u));
  switch ((unsigned)(feature >> 8) & 255u) {
    case window_family_mean: return (int16_t)(argument == 1 ? window_centre(w) : window_mean(w, argument, 0));
    case window_family_offset: return window_saturate(window_mean(w, argument, 0), window_centre(w));
    case window_family_deviation: return window_deviation(w, argument);
    case window_family_min: return window_extreme(w, -1);
    case window_family_max: return window_extreme(w, 0);
    case window_family_crossings: return window_crossings(w);
    case window_family_rise: return window_step(w, 1);
    case window_family_fall: return window_step(w, -1);
    case window_family_relative_rise: return window_relative(w, window_step(w, 1));
    case window_family_relative_fall: return window_relative(w, window_step(w, -1));
    case window_family_change: return window_change(w, argument);
    case window_family_relative_change: return window_relative(w, window_change(w, argument));
    case window_family_spectrum: return window_spectrum(w, argument);
    case window_family_relative_spectrum: return window_relative(w, window_spectrum(w, argument));
    case window_family_correlation: return window_pair(w, 0);
    case window_family_rotation: return window_pair(w, 1);
    default: return 0;
  }
}
