// A regressor's float arithmetic, written so that a compiler's flags cannot change its results.
#pragma once

#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// For a regressor, defines @_rounded, and for float sums @_add_real.
std::string print_float_arithmetic(const Job& job);

/// For a model with offsets, the lines that stop a compiler whose doubles cannot add them as the runtime does.
std::string print_double_checks(const Job& job);

}  // namespace sapwood::codegen
