// The runtime for C99 programs: train, keep and predict in the caller's memory. docs/c-api.md is the reference.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sapwood/base/codes.h"
#include "sapwood/train/parameters/criterion_list.h"
#include "sapwood/train/parameters/loss_list.h"
#include "sapwood/train/parameters/parameter_list.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

/// SAPWOOD_OK, SAPWOOD_RUNNING, SAPWOOD_MODEL_FULL and the other codes that sapwood/base/codes.h lists.
enum {
#define SAPWOOD_ENUMERATOR(name, c_name, description) SAPWOOD_##c_name,
  SAPWOOD_CODES(SAPWOOD_ENUMERATOR)
#undef SAPWOOD_ENUMERATOR
};

typedef struct {
  int code;
  /// The bytes needed, or the row at fault.
  size_t detail;
} sapwood_status;

const char* sapwood_describe(sapwood_status status);

// What to train. The three lists in sapwood/train/parameters have the criteria, the losses and the fields.

/// A program links only the estimators that it names.
typedef struct sapwood_estimator sapwood_estimator;
extern const sapwood_estimator sapwood_tree_classifier, sapwood_tree_regressor, sapwood_forest_classifier,
    sapwood_forest_regressor, sapwood_extra_trees_classifier, sapwood_extra_trees_regressor, sapwood_boost_classifier,
    sapwood_boost_regressor, sapwood_adaboost_classifier, sapwood_adaboost_regressor, sapwood_embedding,
    sapwood_isolation_forest;

/// The faster searches, over ranked features where those fit, for machines with memory to spare.
typedef struct sapwood_search sapwood_search;
extern const sapwood_search sapwood_ranked_search;

#define SAPWOOD_CRITERION(name, c_name, ...) SAPWOOD_##c_name,
#define SAPWOOD_LOSS(name, c_name, ...) SAPWOOD_LOSS_##c_name,
/// SAPWOOD_GINI and so on.
enum { SAPWOOD_CRITERIA(SAPWOOD_CRITERION) };
/// SAPWOOD_LOSS_LOG and so on.
enum { SAPWOOD_LOSSES(SAPWOOD_LOSS) };
#undef SAPWOOD_CRITERION
#undef SAPWOOD_LOSS
enum { SAPWOOD_SPLIT_BEST, SAPWOOD_SPLIT_RANDOM };
enum { SAPWOOD_VOTE_SOFT, SAPWOOD_VOTE_HARD };
enum { SAPWOOD_UNWEIGHTED, SAPWOOD_WEIGHTS_GIVEN, SAPWOOD_BALANCED, SAPWOOD_BALANCED_SUBSAMPLE };
enum { SAPWOOD_COUNT, SAPWOOD_FRACTION, SAPWOOD_SQRT, SAPWOOD_LOG2 };
#define SAPWOOD_UNLIMITED UINT32_MAX

typedef struct {
  uint8_t rule;
  double value;
} sapwood_amount;

// The C type of each type in the list of parameters.
typedef uint32_t sapwood_Count;
typedef uint64_t sapwood_Seed;
typedef double sapwood_Real;
typedef bool sapwood_Switch;
typedef sapwood_amount sapwood_Amount;
typedef const int8_t* sapwood_Directions;
typedef uint8_t sapwood_Impurity, sapwood_Loss, sapwood_Splitter, sapwood_Voting, sapwood_ClassWeight;

typedef struct {
  const sapwood_estimator* estimator;
  /// Null, or &sapwood_ranked_search, which max_bins needs.
  const sapwood_search* search;
#define SAPWOOD_FIELD(type, name, ...) sapwood_##type name;
  SAPWOOD_PARAMETERS(SAPWOOD_FIELD)
#undef SAPWOOD_FIELD
  const double* class_weights;
} sapwood_parameters;

sapwood_parameters sapwood_defaults(const sapwood_estimator* estimator);

// Data.

enum { SAPWOOD_UINT8, SAPWOOD_INT8, SAPWOOD_UINT16, SAPWOOD_INT16, SAPWOOD_INT32, SAPWOOD_FLOAT, SAPWOOD_DOUBLE };

typedef struct {
  /// The most rows that will be trained on.
  uint32_t rows;
  uint32_t features;
  /// Classes, or regression outputs; 1 for the estimators that take no target.
  uint32_t outputs;
  uint8_t feature_type, target_type;
  bool weighted;
  /// Null, or a flag for each feature: nonzero if its values are category numbers, 0 to 255.
  const uint8_t* categorical;
} sapwood_shape;

/// Arrays of the shape's types, row after row.
typedef struct {
  uint32_t rows;
  const void* features;
  const void* targets;
  const float* weights;
} sapwood_dataset;

// Stores of readings.

enum { SAPWOOD_KEEP_NEWEST, SAPWOOD_KEEP_BALANCED };

/// Enough for any store of that size.
#define SAPWOOD_STORE_BYTES(rows, features, feature_bytes, classes) \
  (28 + 8 * (classes) + (rows) * ((features) * (feature_bytes) + ((classes) != 0 ? 1 : 4)))

typedef struct {
  uint64_t opaque[6];
} sapwood_store;

/// Starts an empty store of `shape->rows` rows in `memory`, which is aligned to 8 bytes. Its targets are class numbers
/// if their type is SAPWOOD_UINT8, and otherwise one SAPWOOD_FLOAT.
sapwood_status sapwood_store_init(sapwood_store* store, uint8_t keep, const sapwood_shape* shape, void* memory,
                                  size_t bytes);
/// These two return SAPWOOD_RUNNING, and do nothing, while a learner trains from the store.
sapwood_status sapwood_store_add(sapwood_store* store, const void* row, float target);
sapwood_status sapwood_store_clear(sapwood_store* store);
uint32_t sapwood_store_size(const sapwood_store* store);

// Training.

typedef struct {
  size_t min_workspace_bytes, fast_workspace_bytes, max_model_bytes;
} sapwood_sizes;

sapwood_status sapwood_plan(const sapwood_shape* shape, const sapwood_parameters* parameters, sapwood_sizes* sizes);

/// It must stay in place once initialised.
typedef struct {
  uint64_t opaque[24 * sizeof(void*) + 32];
} sapwood_learner;

/// `workspace` is aligned to 8 bytes and `model` to 4. If this fails, every start returns the same status.
sapwood_status sapwood_init(sapwood_learner* learner, const sapwood_shape* shape, const sapwood_parameters* parameters,
                            void* workspace, size_t workspace_bytes, void* model, size_t model_bytes);

/// Call it right after sapwood_init(). The learner then opens only models that have this fingerprint, and gives it to
/// those that it trains. Without one, it cannot tell a model for other columns from one for its own.
void sapwood_set_fingerprint(sapwood_learner* learner, uint64_t fingerprint);

/// With `replace` 0 these start a new model, and otherwise that many trees in place of a forest's oldest.
sapwood_status sapwood_start(sapwood_learner* learner, const sapwood_dataset* data, uint32_t replace);
sapwood_status sapwood_start_from_store(sapwood_learner* learner, sapwood_store* store, uint32_t replace);
sapwood_status sapwood_step(sapwood_learner* learner);
sapwood_status sapwood_run(sapwood_learner* learner);
void sapwood_cancel(sapwood_learner* learner);

// Keeping a model.

/// Returns the model to save, or null if there is none.
const void* sapwood_model(const sapwood_learner* learner, size_t* bytes);
/// Uses a saved model where it lies. If it is damaged or does not suit the learner, nothing changes.
sapwood_status sapwood_open(sapwood_learner* learner, const void* saved, size_t bytes);

// Prediction, from a row of the shape's feature type. Without a model that suits, these give -1, NaN or false.

int32_t sapwood_classify(sapwood_learner* learner, const void* row);
/// The same, with the class's probability in percent, or 0.
int32_t sapwood_classify_confidence(sapwood_learner* learner, const void* row, uint8_t* percent);
/// Writes a probability for each class.
bool sapwood_probabilities(sapwood_learner* learner, const void* row, float* probabilities);
double sapwood_regress(sapwood_learner* learner, const void* row, uint32_t output);
float sapwood_anomaly_score(sapwood_learner* learner, const void* row);
bool sapwood_is_outlier(sapwood_learner* learner, const void* row);
/// Writes each tree's one-hot column, if `capacity` is at least the number of trees.
bool sapwood_embed(const sapwood_learner* learner, const void* row, uint32_t* columns, size_t capacity);

// NOLINTEND(readability-identifier-naming, modernize-use-using)

#ifdef __cplusplus
}
#endif
