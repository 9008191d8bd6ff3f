// Gives the leaves of a few trees votes that a threshold can tell apart.
#pragma once

#include "host/model/model_file.hpp"

namespace sapwood {

/// In a full tree every leaf is sure, whether it holds one row or a thousand. Here each node's classes are drawn
/// towards its parent's, as if it held a few more rows like those. `model` has soft votes and statistics.
ModelBytes with_graded_leaves(const Model& model);

}  // namespace sapwood
