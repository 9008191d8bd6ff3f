// The names of kinds and tasks.
#pragma once

#include <string_view>

#include "sapwood/model/kinds.hpp"

namespace sapwood {

/// The names that users write, such as "extra-trees" and "classify".
const char* name_of(Kind kind);
const char* name_of(Task task);
/// The inverse of name_of(). Throws Error, with the list of names, for any other text.
Kind kind_named(std::string_view name);

}  // namespace sapwood
