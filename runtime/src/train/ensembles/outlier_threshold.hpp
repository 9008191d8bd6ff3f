// An isolation forest's threshold, for the runtime and for a host that has trained the trees apart.
#pragma once

#include "base/quantile.hpp"

namespace sapwood::detail {

/// The model's base: the mean leaf word below which a part `contamination` of the rows lie. `path_sums` has each row's
/// sum over the trees. It is rounded down, so that rows which tie at the quantile are not outliers.
inline u32 outlier_threshold(const WeightedValues& path_sums, double contamination, u32 trees) {
  return static_cast<u32>(interpolated_quantile(path_sums, contamination) / trees);
}

}  // namespace sapwood::detail
