// What sets the kinds of model apart. Code asks for a trait, and not for a list of kinds.
#pragma once

#include "sapwood/model/format.hpp"

namespace sapwood {

struct KindTraits {
  Kind kind;
  bool takes_target;
  /// Its answer is the mean of its trees', each fitted to the targets themselves.
  bool averages;
  /// It has many trees that do not depend on each other, so it can be trained in parts and merged.
  bool is_forest;
  /// Each tree is fitted to what those before it got wrong.
  bool has_stages;
  /// Training can add trees to a finished model.
  bool can_continue;
  /// As users write it.
  const char* name;
};

// clang-format off
inline constexpr KindTraits kind_traits[] = {
    //                  target averages forest stages continue
    {Kind::tree,        true,  true,    false, false, false, "tree"},
    {Kind::forest,      true,  true,    true,  false, true,  "forest"},
    {Kind::extra_trees, true,  true,    true,  false, true,  "extra-trees"},
    {Kind::boost,       true,  false,   false, true,  true,  "boost"},
    {Kind::adaboost,    true,  false,   false, true,  false, "adaboost"},
    {Kind::embedding,   false, false,   true,  false, false, "embedding"},
    {Kind::isolation,   false, false,   true,  false, false, "isolation"},
};
// clang-format on

/// A number that is no kind has no traits.
constexpr KindTraits traits_of(Kind kind) {
  for (const KindTraits& traits : kind_traits) {
    if (traits.kind == kind) return traits;
  }
  return {kind, false, false, false, false, false, "unknown"};
}

}  // namespace sapwood
