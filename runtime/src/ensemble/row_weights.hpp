// Sample weights, brought to a scale at which their sums can neither overflow nor vanish.
#pragma once

#include "criterion/sums.hpp"
#include "sapwood/data.hpp"
#include "sapwood/status.hpp"

namespace sapwood::detail {

/// Also sets `scale` to a power of two near the greatest weight, if any is positive. Dividing by it rounds nothing.
Status check_weights(const Matrix& weights, double& scale);

/// A row's weight over `scale`; 1 if there are no weights. A positive weight stays positive.
double scaled_weight(const Matrix& weights, u32 row, double scale);

}  // namespace sapwood::detail
