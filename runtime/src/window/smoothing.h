// Steadies the labels of windows that follow one another.
//
// This is C99, shared with generated code as features.h is, and under the same rules.
#pragma once

#include <stdint.h>

/* Puts a label before the `count` in `recent`, which keeps at most `length`. Returns the commonest, and of equally
 * common ones the newest. Volatile, so that the compiler calls no library function. */
WINDOW_INLINE int32_t window_commonest(volatile int32_t* recent, uint8_t* count, unsigned length, int32_t label) {
  const unsigned n = *count < length ? *count + 1u : length;
  *count = (uint8_t)n;
  for (unsigned i = n; i > 1; --i) {
    recent[i - 1] = recent[i - 2];
  }
  recent[0] = label;
  unsigned most = 0;
  for (unsigned i = 0; i < n; ++i) {
    unsigned same = 0;
    for (unsigned j = i; j < n; ++j) {
      same += recent[j] == recent[i] ? 1u : 0u;
    }
    if (same > most) {
      most = same;
      label = recent[i];
    }
  }
  return label;
}
