// Turns readings into the int16 samples of a window. docs/window-features.md has the formulas.
//
// This is C99, shared with generated code as features.h is, and under the same rules.
#pragma once

#include <stdint.h>

/* value - offset, or the nearest that an int16_t holds. The offset's magnitude is at most 2^30. */
WINDOW_FUNCTION int16_t window_saturate(int32_t value, int32_t offset) {
  if (value > offset + INT16_MAX) {
    return INT16_MAX;
  }
  if (value < offset + INT16_MIN) {
    return INT16_MIN;
  }
  return (int16_t)(value - offset);
}

/* reading * 2^shift - offset, rounded down. */
WINDOW_FUNCTION int16_t window_from_integer(int32_t reading, int shift, int32_t offset) {
  if (shift > 0) {
    return window_saturate(window_saturate(reading, 0) * ((int32_t)1 << shift), offset);
  }
  return window_saturate(reading >> -shift, offset);
}

/* reading * 2^shift - offset, rounded to the nearest. It works on the bits, and so needs no FPU. */
WINDOW_FUNCTION int16_t window_from_float(const float* reading, int shift, int32_t offset) {
  union {
    float real;
    uint32_t word;
  } cell;
  cell.real = *reading;
  const int exponent = (int)((cell.word >> 23) & 255u);
  const int right = 158 - exponent - shift;
  int32_t value = INT32_MAX;
  if (exponent == 0 || right > 32) {
    value = 0;
  } else if (right > 0 && exponent != 255) {
    value = (int32_t)(((((cell.word << 8) | 0x80000000u) >> (right - 1)) + 1) >> 1);
  }
  return window_saturate((cell.word >> 31) != 0 ? -value : value, offset);
}
