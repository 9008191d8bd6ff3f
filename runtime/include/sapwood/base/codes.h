// Every status code, once: its name in C++ (after Code::), its name in C (after SAPWOOD_), and its description.
#pragma once

// clang-format off
#define SAPWOOD_CODES(X) \
  X(ok, OK, "done") \
  X(running, RUNNING, "still running") \
  /* Memory. A status's `detail` is the number of bytes needed. */ \
  X(workspace_too_small, WORKSPACE_TOO_SMALL, "the workspace is too small") \
  X(model_full, MODEL_FULL, "the model's buffer is full") \
  X(statistics_full, STATISTICS_FULL, "the buffer for node statistics is full") \
  /* Memory, without a figure. */ \
  X(misaligned_buffer, MISALIGNED_BUFFER, "a workspace must be aligned to 8 bytes, and a model to 4") \
  X(too_large, TOO_LARGE, "the data or the model is larger than sapwood or this address space can hold") \
  /* Data. A status's `detail` is the row at fault, where there is one. */ \
  X(no_rows, NO_ROWS, "there are no rows to train on") \
  X(no_features, NO_FEATURES, "there are no features") \
  X(no_targets, NO_TARGETS, "there are no targets") \
  X(shape_mismatch, SHAPE_MISMATCH, "the features, targets and weights do not match each other or the plan") \
  X(bad_element_type, BAD_ELEMENT_TYPE, "the type of the features or of the targets is not one that is offered") \
  X(infinite_feature, INFINITE_FEATURE, "a feature is infinite, or too large for float32") \
  X(bad_category, BAD_CATEGORY, "a categorical feature is not a whole number from 0 to 255") \
  X(bad_label, BAD_LABEL, "a label is not a class number") \
  X(bad_target, BAD_TARGET, "a target is not a number between -1e30 and 1e30") \
  X(targets_too_small, TARGETS_TOO_SMALL, "the targets differ by less than 1e-30, which float32 leaves cannot hold") \
  X(bad_poisson_target, BAD_POISSON_TARGET, "the Poisson criterion and loss need targets that are at least 0, and not all 0") \
  X(bad_weight, BAD_WEIGHT, "a weight is negative, infinite or missing") \
  X(no_weight, NO_WEIGHT, "every row has weight 0") \
  /* Parameters. */ \
  X(bad_task, BAD_TASK, "this kind of model does not do that task") \
  X(bad_criterion, BAD_CRITERION, "the criterion does not suit the task or the kind of model") \
  X(bad_splitter, BAD_SPLITTER, "the splitter is neither best nor random") \
  X(bad_loss, BAD_LOSS, "the loss does not suit the task, the kind of model or the number of classes") \
  X(bad_n_estimators, BAD_N_ESTIMATORS, \
    "n_estimators must be at least 1, 1 for a tree, and few enough for a model of 4 GiB") \
  X(bad_max_depth, BAD_MAX_DEPTH, "max_depth must be at least 1") \
  X(bad_max_leaf_nodes, BAD_MAX_LEAF_NODES, "max_leaf_nodes must be at least 2") \
  X(bad_min_samples_split, BAD_MIN_SAMPLES_SPLIT, "min_samples_split must be at least 2, or a fraction in (0, 1]") \
  X(bad_min_samples_leaf, BAD_MIN_SAMPLES_LEAF, "min_samples_leaf must be at least 1, or a fraction in (0, 1)") \
  X(bad_min_weight_fraction_leaf, BAD_MIN_WEIGHT_FRACTION_LEAF, "min_weight_fraction_leaf must be from 0 to 0.5") \
  X(bad_min_impurity_decrease, BAD_MIN_IMPURITY_DECREASE, "min_impurity_decrease must be at least 0") \
  X(bad_max_features, BAD_MAX_FEATURES, "max_features must be at least 1, a fraction in (0, 1], sqrt or log2") \
  X(bad_max_samples, BAD_MAX_SAMPLES, \
    "max_samples must come to between 1 and 134,217,728 rows, and a forest needs bootstrap for it") \
  X(bad_max_bins, BAD_MAX_BINS, "max_bins must be from 2 to 65535, and in C needs the ranked search") \
  X(bad_ccp_alpha, BAD_CCP_ALPHA, "ccp_alpha must be at least 0") \
  X(bad_class_weight, BAD_CLASS_WEIGHT, \
    "class weights need a classifier, and must be finite and at least 0; balanced_subsample needs a forest") \
  X(bad_monotonic_cst, BAD_MONOTONIC_CST, \
    "monotonic_cst takes -1, 0 or 1 for numeric features, and needs one output or two classes, in a tree, a forest " \
    "or boosting with any loss but absolute_error, huber and quantile") \
  X(bad_learning_rate, BAD_LEARNING_RATE, "learning_rate must be positive and finite") \
  X(bad_subsample, BAD_SUBSAMPLE, "subsample must be in (0, 1]") \
  X(bad_alpha, BAD_ALPHA, "alpha must be in (0, 1)") \
  X(bad_l2_regularization, BAD_L2_REGULARIZATION, \
    "l2_regularization must be at least 0, and needs boosting with the squared, log or exponential loss") \
  X(bad_early_stopping, BAD_EARLY_STOPPING, \
    "early stopping needs tol >= 0, and a validation_fraction that leaves rows on both sides") \
  X(bad_contamination, BAD_CONTAMINATION, "contamination must be from 0 to 0.5") \
  X(bad_voting, BAD_VOTING, "voting is neither soft nor hard") \
  X(bad_leaf_bits, BAD_LEAF_BITS, \
    "leaf_bits must be at most 16 for class probabilities and AdaBoost's votes, and otherwise 24") \
  X(several_outputs, SEVERAL_OUTPUTS, "only trees and forests take several outputs") \
  X(kernel_unavailable, KERNEL_UNAVAILABLE, "this CPU or this build lacks the kernel") \
  /* Training. */ \
  X(not_started, NOT_STARTED, "training has not been started") \
  X(no_better_than_chance, NO_BETTER_THAN_CHANCE, "AdaBoost's first tree is no better than chance") \
  X(diverged, DIVERGED, "boosting diverged; lower learning_rate") \
  X(cannot_continue, CANNOT_CONTINUE, \
    "the model's kind, features, classes or leaves differ from those to be trained, or it has a calibration or an " \
    "operating point") \
  /* Opening a model. */ \
  X(not_a_model, NOT_A_MODEL, "this is not a sapwood model") \
  X(newer_version, NEWER_VERSION, "the model's format is newer than this release of sapwood") \
  X(truncated_model, TRUNCATED_MODEL, "the model is cut short") \
  X(bad_checksum, BAD_CHECKSUM, "the model is damaged: its checksum is wrong") \
  X(corrupt_model, CORRUPT_MODEL, "the model is damaged: a size or an index is out of range") \
  X(no_fingerprint, NO_FINGERPRINT, "the model has no fingerprint; `sapwood strip` gives one to a model that has names") \
  X(other_features, OTHER_FEATURES, "the model was made for other features, or another order or coding of them") \
  X(other_outputs, OTHER_OUTPUTS, "the model has other classes or targets than those expected")
// clang-format on
