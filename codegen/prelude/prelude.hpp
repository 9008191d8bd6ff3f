// What every layout builds on, and the choices that decide its size.
#pragma once

#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// What layouts build on, as job.hpp lists it, but for @_answer; and the undoing of its macros.
std::string print_prelude(const Job& job);
std::string print_epilogue(const Job& job);

/// For a model with offsets, the lines that stop a compiler whose doubles cannot add them as the runtime does.
std::string print_double_checks(const Job& job);

/// The bytes of one set of categories: enough for the highest category in any.
std::size_t set_bytes(const Lowered& model);

enum class Start {
  none,    // each tree stores its own sum
  stores,  // a statement for each sum
  clear,   // a loop that stores zeros
  copy,    // a loop over a table
};
Start start_of(const Lowered& model, bool saves_flash);

/// Defines `uint32_t @_FUNCTION(sums)`, which gives the first class with the largest sum.
std::string print_largest(const Job& job, const std::string& function);

}  // namespace sapwood::codegen
