// The layouts and input types of predictors, by the names that users write. A model's budget records one of each.
#pragma once

#include "host/core/choice.hpp"
#include "sapwood/data.hpp"

/// `X(layout, name)` for each layout. Its folder under codegen/layouts defines the descriptor `layout`_layout.
#define SAPWOOD_LAYOUTS(X) X(if_else, "if-else") X(table, "table") X(vector, "vector")

namespace sapwood {

#define SAPWOOD_ENUMERATOR(layout, name) , layout
enum class Layout { automatic SAPWOOD_LAYOUTS(SAPWOOD_ENUMERATOR) };
#undef SAPWOOD_ENUMERATOR

#define SAPWOOD_CHOICE(layout, name) {Layout::layout, name},
inline constexpr Choice<Layout> layouts[] = {{Layout::automatic, "auto"}, SAPWOOD_LAYOUTS(SAPWOOD_CHOICE)};
#undef SAPWOOD_CHOICE

inline constexpr Choice<Element> input_types[] = {{Element::uint8, "uint8"},   {Element::int8, "int8"},
                                                  {Element::uint16, "uint16"}, {Element::int16, "int16"},
                                                  {Element::int32, "int32"},   {Element::float32, "float"}};

inline const char* name_of(Layout layout) { return name_in(layouts, layout); }
inline const char* name_of(Element input) { return input == Element::float64 ? "double" : name_in(input_types, input); }

}  // namespace sapwood
