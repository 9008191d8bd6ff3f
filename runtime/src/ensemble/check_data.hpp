// Checks training data against the plan, and its values against what training can take.
#pragma once

#include "criterion/sums.hpp"
#include "sapwood/plan.hpp"

namespace sapwood::detail {

Status check_shapes(const Plan& plan, const Dataset& data, bool is_validation);

/// Of a feature's value, given as a float's key.
Code check_value(u32 key, bool categorical);
Status check_feature(const Dataset& data, u32 feature);

}  // namespace sapwood::detail
