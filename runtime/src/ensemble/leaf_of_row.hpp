// Which leaf of the latest tree each row is in, for the ensembles whose next tree depends on it.
#pragma once

#include "ensemble/session.hpp"

namespace sapwood::detail {

class LeafOfRow {
 public:
  explicit LeafOfRow(const Session& session)
      : session_(session), nodes_(session.array<u32>(session.plan.layout.leaf_of_row)) {}

  /// The tree's own rows are known from its partitions.
  void note(const Node& leaf) const {
    const u32* entries = session_.grower.samples.entries;
    const u32 mask = session_.grower.samples.row_mask;
    const u32 number = leaf.number;
    u32* nodes = nodes_;
    for (u32 i = leaf.begin, end = leaf.end; i < end; ++i) nodes[entries[i] & mask] = number;
  }

  /// Any other row walks the tree. Validation rows are numbered on from the training rows.
  void walk(Tree tree, u32 row) const {
    const u32 rows = session_.data.features.rows;
    const MatrixRow features = row < rows ? MatrixRow{&session_.data.features, row}
                                          : MatrixRow{&session_.options.validation->features, row - rows};
    nodes_[row] = features.matrix->visit([&](const auto* values) {
      const auto* first = values + features.row * features.matrix->row_stride;
      return tree.find_leaf(Strided<decltype(first)>{first, features.matrix->column_stride}).node;
    });
  }

  [[nodiscard]] const u32* nodes() const { return nodes_; }

 private:
  template <class Pointer>
  struct Strided {
    Pointer first;
    std::size_t stride;

    auto operator[](u32 feature) const { return first[feature * stride]; }
  };

  const Session& session_;
  u32* nodes_;
};

}  // namespace sapwood::detail
