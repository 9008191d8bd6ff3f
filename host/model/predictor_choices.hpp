// The layouts and input types of predictors, by the names that users write. A model's budget records one of each.
#pragma once

#include "sapwood/data.hpp"

/// `X(layout, name)` for each layout. Its folder under codegen/layouts defines the descriptor `layout`_layout.
#define SAPWOOD_LAYOUTS(X) X(if_else, "if-else") X(table, "table") X(vector, "vector")

namespace sapwood {

#define SAPWOOD_ENUMERATOR(layout, name) , layout
enum class Layout { automatic SAPWOOD_LAYOUTS(SAPWOOD_ENUMERATOR) };
#undef SAPWOOD_ENUMERATOR

constexpr const char* name_of(Layout chosen) {
#define SAPWOOD_RETURN_IF_CHOSEN(layout, name) \
  if (chosen == Layout::layout) return name;
  SAPWOOD_LAYOUTS(SAPWOOD_RETURN_IF_CHOSEN)
#undef SAPWOOD_RETURN_IF_CHOSEN
  return "auto";
}

constexpr const char* name_of(Element input) {
  switch (input) {
    case Element::uint8: return "uint8";
    case Element::int8: return "int8";
    case Element::uint16: return "uint16";
    case Element::int16: return "int16";
    case Element::int32: return "int32";
    case Element::float32: return "float";
    case Element::float64: break;
  }
  return "double";
}

}  // namespace sapwood
