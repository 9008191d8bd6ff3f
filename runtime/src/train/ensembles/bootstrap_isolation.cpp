// Draws an isolation tree's rows with replacement.
#include "sapwood/train/ensembles/isolation.hpp"
#include "train/data/draw_rows.hpp"

namespace sapwood::detail {

BootstrapIsolation::BootstrapIsolation(const Setup& setup, const Arrays& arrays, const Context& context)
    : Isolation(setup, arrays, context) {}

void BootstrapIsolation::draw_rows(u32* counts) {
  const u32 candidates = candidates_;
  draw_with_replacement(random(), drawn_, candidates, counts,
                        [=](u32 point) { return scale_below(point, candidates); });
  if (!has_weights()) return;
  // The counts are by candidate. Going backwards moves each to its row before another overwrites it.
  for (u32 row = rows(), candidate = candidates; row-- > 0;) {
    const u32 count = takes_part(row) ? counts[--candidate] : 0;
    weights_->in_tree()[row] = count;
    counts[row] = minimum<u32>(count, 1);
  }
  task_.weight_scale = 1;
}

}  // namespace sapwood::detail
