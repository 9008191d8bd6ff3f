// The names of kinds and tasks.
#pragma once

#include <string_view>

#include "sapwood/model/kinds.hpp"

namespace sapwood {

inline constexpr Kind all_kinds[] = {Kind::tree,     Kind::forest,    Kind::extra_trees, Kind::boost,
                                     Kind::adaboost, Kind::embedding, Kind::isolation};

/// The names that users write, such as "extra-trees" and "classify".
const char* name_of(Kind kind);
const char* name_of(Task task);
/// The inverse of name_of(). Throws Error, with the list of names, for any other text.
Kind kind_named(std::string_view name);

constexpr bool takes_target(Kind kind) { return traits_of(kind).takes_target; }
/// Whether its trees are independent, so that it can be trained in parts and merged.
constexpr bool is_forest(Kind kind) { return traits_of(kind).is_forest; }

}  // namespace sapwood
