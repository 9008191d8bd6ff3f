// Which leaf of the latest tree each row is in, for the ensembles whose next tree depends on it.
#pragma once

#include "sapwood/model/model.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {

/// The tree's own rows are known from its partitions.
inline void note_leaf(const Samples& samples, const Node& leaf, u32* leaf_of_row) {
  const u32* entries = samples.entries;
  const u32 mask = samples.row_mask;
  const u32 number = leaf.number;
  for (u32 i = leaf.begin, end = leaf.end; i < end; ++i) leaf_of_row[entries[i] & mask] = number;
}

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

/// Any other row walks the tree.
inline Leaf walk(Tree tree, const Matrix& features, u32 row) {
  return features.visit([&](const auto* values) { return walk(tree, values, features, row); });
}

}  // namespace sapwood::detail
