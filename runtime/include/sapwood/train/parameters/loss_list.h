// Every loss of gradient boosting: its name in C++ and on the command line, its name in C (after SAPWOOD_LOSS_), the
// targets that it takes (see LossTargets), and how it sets a leaf (see LeafRule). Its functions are in the file of
// that name in src/train/losses.
#pragma once

// clang-format off
#define SAPWOOD_BOOSTING_LOSSES(X) \
  X(squared_error, SQUARED_ERROR, values, mean) \
  X(absolute_error, ABSOLUTE_ERROR, values, quantile) \
  X(huber, HUBER, values, quantile) \
  X(quantile, QUANTILE, values, quantile) \
  X(log_loss, LOG, classes, newton) \
  X(exponential, EXPONENTIAL, two_classes, newton) \
  X(poisson, POISSON, counts, newton)

/// AdaBoost regression takes these two, and the exponential loss.
#define SAPWOOD_LOSSES(X) SAPWOOD_BOOSTING_LOSSES(X) \
  X(linear, LINEAR, none, mean) \
  X(square, SQUARE, none, mean)
// clang-format on
