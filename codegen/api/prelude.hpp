// The choices in the prelude that decide its size.
#pragma once

#include "codegen/layouts/layout.hpp"

namespace sapwood::codegen {

/// The bytes of one set of categories: enough for the highest category in any.
std::size_t set_bytes(const Lowered& model);

enum class Start {
  none,    // each tree stores its own sum
  stores,  // a statement for each sum
  clear,   // a loop that stores zeros
  copy,    // a loop over a table
};
Start start_of(const Lowered& model, Layout layout);

}  // namespace sapwood::codegen
