// Every split criterion: its name in C++ and on the command line, its name in C (after SAPWOOD_), and what it is
// computed from (see Basis). Its functions are in the file of that name in src/train/criteria.
#pragma once

// clang-format off
#define SAPWOOD_CRITERIA(X) \
  X(gini, GINI, class_weights) \
  X(entropy, ENTROPY, class_weights) \
  X(squared_error, SQUARED_ERROR, sums) \
  X(poisson, POISSON, sums_of_counts) \
  X(absolute_error, ABSOLUTE_ERROR, order_statistics)
// clang-format on
