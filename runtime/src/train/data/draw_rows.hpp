// Draws of rows with replacement: uniformly, or in proportion to their weights. Equal weights give the uniform draw.
#pragma once

#include "sapwood/base/numbers.hpp"
#include "sapwood/base/random.hpp"

namespace sapwood::detail {

/// Writes how often each row comes up. `row_at(point)` is the row that a random 32-bit point falls on.
template <class Count, class RowAt>
void draw_with_replacement(Random random, u32 draws, u32 rows, Count* counts, const RowAt& row_at) {
  for (u32 row = 0; row < rows; ++row) counts[row] = 0;
  for (u32 pair = 0; pair < draws / 2; ++pair) {
    const u64 bits = random.bits();
    ++counts[row_at(static_cast<u32>(bits))];
    ++counts[row_at(static_cast<u32>(bits >> 32))];
  }
  if (draws % 2 != 0) ++counts[row_at(static_cast<u32>(random.bits()))];
}

/// Replaces each row's weight by how often it comes up. Some weight is positive. `first_points` is scratch, with a
/// word for each row.
void draw_by_weight(Random random, u32 draws, u32 rows, double* weights, u32* first_points);

}  // namespace sapwood::detail
