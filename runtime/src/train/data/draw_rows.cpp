// Each row gets a run of the 2^32 points, as long as its weight calls for. With weights 1, 0 and 3, the runs start at
// 0, 2^30 and 2^30. A point belongs to the last row that starts at or before it, so the second row gets none.
#include "train/data/draw_rows.hpp"

#include "base/math.hpp"

namespace sapwood::detail {

void draw_by_weight(Random random, u32 draws, u32 rows, double* weights, u32* first_points) {
  // As parts of the greatest, equal weights are exactly 1, and add up without rounding.
  double greatest = 0;
  for (u32 row = 0; row < rows; ++row) greatest = maximum(greatest, weights[row]);
  double total = 0;
  for (u32 row = 0; row < rows; ++row) total += weights[row] / greatest;

  u32 reached = 0;
  for (double before = 0; reached < rows; before += weights[reached++] / greatest) {
    const double start = before * 0x1p32 / total;
    if (start > UINT32_MAX) break;
    first_points[reached] = round_up(start);
  }
  draw_with_replacement(random, draws, rows, weights, [=](u32 point) {
    u32 row = 0;
    for (u32 size = reached; size > 1; size -= size / 2) row += first_points[row + size / 2] <= point ? size / 2 : 0;
    return row;
  });
}

}  // namespace sapwood::detail
