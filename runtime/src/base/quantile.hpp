// Quantiles by selection, in time proportional to the rows and without recursion.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// Some rows of arrays that go by row. Selection shuffles `rows`.
struct WeightedValues {
  const double* values;
  /// Null for equal weights.
  const double* weights;
  u32* rows;
  u32 count;

  [[nodiscard]] double weight(u32 i) const { return weights != nullptr ? weights[rows[i]] : 1; }
};

/// The first value, in sorted order, at which the running weight reaches `part` of the total.
double weighted_quantile(const WeightedValues& of, double part);

/// NumPy's default: linear between the two nearest values. Weights are ignored.
double interpolated_quantile(const WeightedValues& of, double part);

}  // namespace sapwood::detail
