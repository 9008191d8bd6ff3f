// Chooses between plain and compensated sums for a model whose targets are not known.
#pragma once

#include "sapwood/model.hpp"

namespace sapwood {

/// False for all but boosted regressors. A forest's choice follows from its leaves alone.
bool foreign_sum_needs_compensation(const Model& model);

}  // namespace sapwood
