// Prediction alone, for C99 programs that take new models without new firmware. A predictor runs a model of any kind
// where it lies, and links no trainer. docs/c-api.md is the reference.
#pragma once

#include "sapwood/device/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

/// Each lifts the check of one half of the fingerprint that a predictor expects: `SOIL_FINGERPRINT |
/// SAPWOOD_ANY_OUTPUTS`.
#define SAPWOOD_ANY_FEATURES UINT64_C(0xFFFFFFFF00000000)
#define SAPWOOD_ANY_OUTPUTS UINT64_C(0x00000000FFFFFFFF)

/// The scratch for models of up to so many classes or outputs. AdaBoost regression needs its trees, plus 2, as `sums`.
#define SAPWOOD_SCRATCH_BYTES(sums) (8 * (sums))

typedef struct {
  uint64_t opaque[6];
} sapwood_predictor;

/// Readies a predictor with no model, for rows of `features` values of `feature_type`. It will open only models that
/// have this fingerprint. `scratch` is aligned to 8 bytes. If this fails, every open returns the same status.
sapwood_status sapwood_predictor_init(sapwood_predictor* predictor, uint64_t fingerprint, uint32_t features,
                                      uint8_t feature_type, void* scratch, size_t scratch_bytes);
/// Checks a model, and uses it where it lies. If it is refused, the model before it stays in use, unless that lay
/// at the same address.
sapwood_status sapwood_predictor_open(sapwood_predictor* predictor, const void* model, size_t bytes);
/// Lets go of the model. Call it before the model's memory is erased or written.
void sapwood_predictor_close(sapwood_predictor* predictor);

/// How many numbers of each kind the model gives for a row. All are 0 without a model.
typedef struct {
  uint32_t probabilities, scores, values, anomaly_scores, columns;
} sapwood_outputs;

sapwood_outputs sapwood_predictor_outputs(const sapwood_predictor* predictor);

// Without a model that suits, these give -1, NaN and false.

/// The class's number: its position among the model's labels.
int32_t sapwood_predict_class(sapwood_predictor* predictor, const void* row);
/// The same, with the class's probability in percent, or 0.
int32_t sapwood_predict_confidence(sapwood_predictor* predictor, const void* row, uint8_t* percent);
float sapwood_predict_anomaly_score(sapwood_predictor* predictor, const void* row);
bool sapwood_predict_is_outlier(sapwood_predictor* predictor, const void* row);

// These return how many numbers they wrote. That is 0 if the model gives none, or more than `capacity`.

size_t sapwood_predict_probabilities(sapwood_predictor* predictor, const void* row, float* out, size_t capacity);
/// The decision scores of a boosted or AdaBoost classifier.
size_t sapwood_predict_scores(sapwood_predictor* predictor, const void* row, float* out, size_t capacity);
size_t sapwood_predict_values(sapwood_predictor* predictor, const void* row, double* out, size_t capacity);
/// An embedding's one-hot column for each tree.
size_t sapwood_predict_columns(sapwood_predictor* predictor, const void* row, uint32_t* out, size_t capacity);

// NOLINTEND(readability-identifier-naming, modernize-use-using)

#ifdef __cplusplus
}
#endif
