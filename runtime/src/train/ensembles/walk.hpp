// Finds the leaf of a row that the tree was not grown on.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/model/model.hpp"

namespace sapwood::detail {

template <class Element>
struct StridedRow {
  const Element* first;
  std::size_t stride;

  Element operator[](u32 feature) const { return first[feature * stride]; }
};

template <class Element>
Leaf walk(Tree tree, const Element* values, const Matrix& features, u32 row) {
  return tree.find_leaf(StridedRow<Element>{values + row * features.row_stride, features.column_stride});
}

inline Leaf walk(Tree tree, const Matrix& features, u32 row) {
  return features.visit([&](const auto* values) { return walk(tree, values, features, row); });
}

}  // namespace sapwood::detail
