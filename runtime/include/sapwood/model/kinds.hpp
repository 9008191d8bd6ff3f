// What sets the kinds of model apart. Code asks for a trait, and not for a list of kinds.
#pragma once

#include "sapwood/model/format.hpp"

namespace sapwood {

struct KindTraits {
  Kind kind;
  /// As users write it.
  const char* name;
  bool takes_target;
  /// Its answer is the mean of its trees', each fitted to the targets themselves.
  bool averages;
  /// It has many trees that do not depend on each other, so it can be trained in parts and merged.
  bool is_forest;
  /// Each tree is fitted to what those before it got wrong.
  bool has_stages;
  /// Training can add trees to a finished model.
  bool can_continue;
};

// clang-format off
inline constexpr KindTraits kind_traits[] = {
    //                                 target averages forest stages continue
    {Kind::tree,        "tree",        true,  true,    false, false, false},
    {Kind::forest,      "forest",      true,  true,    true,  false, true},
    {Kind::extra_trees, "extra-trees", true,  true,    true,  false, true},
    {Kind::boost,       "boost",       true,  false,   false, true,  true},
    {Kind::adaboost,    "adaboost",    true,  false,   false, true,  false},
    {Kind::embedding,   "embedding",   false, false,   true,  false, false},
    {Kind::isolation,   "isolation",   false, false,   true,  false, false},
};
// clang-format on

/// A number that is no kind has no traits.
constexpr KindTraits traits_of(Kind kind) {
  for (const KindTraits& traits : kind_traits) {
    if (traits.kind == kind) return traits;
  }
  return {kind, "unknown", false, false, false, false, false};
}

}  // namespace sapwood
