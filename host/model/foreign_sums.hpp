// Chooses between plain and compensated sums for a model whose targets are not known.
#pragma once

#include "sapwood/model_writer.hpp"

namespace sapwood {

/// `writer` holds all the trees. Models that add no floats are left as they are.
void choose_foreign_sums(ModelWriter& writer);

}  // namespace sapwood
