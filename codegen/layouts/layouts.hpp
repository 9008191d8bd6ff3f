// The list of layouts. Each has a folder here, which defines its descriptor.
#pragma once

#include <algorithm>

namespace sapwood {

enum class Layout { automatic, if_else, table, vector };

namespace codegen {

struct LayoutDescriptor;
extern const LayoutDescriptor if_else_layout;
extern const LayoutDescriptor table_layout;
extern const LayoutDescriptor vector_layout;

struct ListedLayout {
  Layout layout;
  const char* name;
  const LayoutDescriptor* descriptor;
};

inline constexpr ListedLayout layouts[] = {{Layout::automatic, "auto", nullptr},
                                           {Layout::if_else, "if-else", &if_else_layout},
                                           {Layout::table, "table", &table_layout},
                                           {Layout::vector, "vector", &vector_layout}};

constexpr const ListedLayout& listed(Layout layout) {
  return *std::ranges::find(layouts, layout, &ListedLayout::layout);
}

}  // namespace codegen

/// The name that users write, such as "if-else".
constexpr const char* name_of(Layout layout) { return codegen::listed(layout).name; }

}  // namespace sapwood
