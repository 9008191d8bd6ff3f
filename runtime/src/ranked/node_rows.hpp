// The loaded node's rows as the ranked strategies read them: a code for each feature, and sums to add.
#pragma once

#include "ranked/column.hpp"
#include "tree/samples.hpp"

namespace sapwood::detail {

/// A row of a classification node. Its slot counts only the classes that the node has, which keeps records short.
struct ClassRow {
  u32 slot;
  u32 weight;
};

/// How the ranked splitter searches a feature.
struct Way {
  static constexpr u32 none = UINT32_MAX;

  u32 n_codes;
  u32 key_of_first;
  /// Where its bins start in a histogram, and which presorted list is its own.
  u32 histogram;
  u32 list;
};

/// Positions count from the start of the node.
struct NodeRows {
  const u32* entries = nullptr;
  u32 count = 0;
  u32 row_mask = 0;
  /// By position, one of the two.
  const ClassRow* class_rows = nullptr;
  const Quad* records = nullptr;

  /// Every row's codes, side by side.
  const void* codes = nullptr;
  u32 width = 0;
  u32 n_features = 0;

  /// Calls `visitor` with a function from a position to that row's codes.
  template <class Visitor>
  auto visit(Visitor&& visitor) const {
    return visit_codes(codes, width, [&](const auto* table) {
      return visitor([table, at = entries, mask = row_mask, stride = std::size_t{n_features}](u32 position) {
        return table + (at[position] & mask) * stride;
      });
    });
  }

  [[nodiscard]] u32 code(u32 position, u32 feature) const {
    return visit([=](const auto& row) -> u32 { return row(position)[feature]; });
  }

  void add_to(Quad* record, u32 position, const NodeSums& sums) const {
    if (!sums.of_classes) return add(record, records + std::size_t{position} * sums.quads, sums.quads);
    words(record)[class_rows[position].slot] += class_rows[position].weight;
    if (sums.rows_word != 0) ++words(record)[sums.rows_word];
  }
};

}  // namespace sapwood::detail
