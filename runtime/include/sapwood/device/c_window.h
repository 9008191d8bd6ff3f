// Windows of raw samples, for C99 programs. Their features are int16_t rows for a store, a learner or a predictor.
// docs/windows-on-a-device.md is the reference.
#pragma once

#include "sapwood/device/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

/// No window has more standard features than this.
#define SAPWOOD_WINDOW_FEATURES(channels) (13 * (channels))
/// Enough memory for any window of that size.
#define SAPWOOD_WINDOW_BYTES(length, channels) (72 + (channels) * (62 + 2 * (length)))

/// All zeros is a window that takes no samples and has no features.
typedef struct {
  uint64_t opaque[3];
} sapwood_window;

typedef struct {
  /// In samples.
  uint32_t length, hop;
  uint32_t channels;
  /// SAPWOOD_INT16, SAPWOOD_INT32 or SAPWOOD_FLOAT.
  uint8_t sample_type;
  /// For each channel: a reading counts as reading * 2^shift, limited to an int16_t. Null is all 0, for SAPWOOD_INT16.
  const int8_t* shifts;
} sapwood_window_shape;

/// Starts with the standard features. `memory` is aligned to 4 bytes.
sapwood_status sapwood_window_init(sapwood_window* window, const sapwood_window_shape* shape, void* memory,
                                   size_t bytes);
/// Checks a saved model, which must stay in place, and starts with its window. If it is refused, nothing changes.
sapwood_status sapwood_window_open(sapwood_window* window, const void* model, size_t model_bytes, uint32_t channels,
                                   uint8_t sample_type, void* memory, size_t bytes);
/// Forgets all samples.
void sapwood_window_reset(sapwood_window* window);

/// Takes a reading of each channel, and returns whether a window is due. An interrupt may call it.
bool sapwood_window_push(sapwood_window* window, const void* sample);
uint32_t sapwood_window_n_features(const sapwood_window* window);
/// Writes the features of the newest window, and returns their number. That is 0 if there are more than `capacity`.
size_t sapwood_window_features(const sapwood_window* window, int16_t* out, size_t capacity);

/// Makes the model that a learner has trained on a window's features a window model, before it is saved.
sapwood_status sapwood_add_window(sapwood_learner* learner, const sapwood_window* window);

/// Steadies the labels of windows that follow one another. All zeros is a smoother that changes no label.
typedef struct {
  uint32_t opaque[33];
} sapwood_smoother;

/// Starts afresh, as after a gap in the samples. `length` counts the labels, up to 32.
void sapwood_smoother_init(sapwood_smoother* smoother, uint32_t length);
/// Takes the newest window's label. Returns the commonest of the last few, and of equally common ones the newest.
int32_t sapwood_smooth(sapwood_smoother* smoother, int32_t label);

// NOLINTEND(readability-identifier-naming, modernize-use-using)

#ifdef __cplusplus
}
#endif
