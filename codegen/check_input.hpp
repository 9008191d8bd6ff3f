// Refuses an integer input type that would have changed the training data.
#pragma once

#include "codegen/generate.hpp"

namespace sapwood::codegen {

/// Throws Error, naming the column, if `input` cannot hold the training values of a feature that a split uses.
void check_input(const Model& model, const Description& description, Element input);

}  // namespace sapwood::codegen
