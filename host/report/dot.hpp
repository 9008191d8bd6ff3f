// Draws one tree in Graphviz's DOT language.
#pragma once

#include <string>

#include "host/model/model_file.hpp"

namespace sapwood::report {

/// `index` is below the model's number of trees.
std::string tree_dot(const ModelFile& file, std::uint32_t index);

}  // namespace sapwood::report
