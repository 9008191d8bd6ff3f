// What every ensemble does unless it says otherwise.
#include "sapwood/train/ensembles/ensemble.hpp"

#include "base/math.hpp"
#include "train/data/draw_rows.hpp"

namespace sapwood::detail {
namespace {

[[gnu::noinline]] u32 at_least_rows(const Amount& amount, u32 rows) {
  return round_up(amount.rule == Amount::Rule::count ? amount.value : amount.value * rows);
}

}  // namespace

Ensemble::Ensemble(const Setup& setup, const Context& context)
    : setup_(setup), data_(context.data), output_(context.output), weights_(context.weights) {
  task_.source = this;
  task_.targets = data_.targets;
  if (has_weights()) task_.weights = weights_->in_tree();
  task_.max_depth = parameters().max_depth;
  task_.min_leaf_rows = at_least_rows(parameters().min_samples_leaf, rows());
  task_.min_split_rows =
      maximum(at_least_rows(parameters().min_samples_split, rows()), 2 * minimum(task_.min_leaf_rows, max_rows));
}

void Ensemble::start_tree(u64 seed, u32 /*output*/) { task_.seed = seed; }

Status Ensemble::finish_tree(NewTree /*tree*/) {
  output_.keep_tree();
  return Code::ok;
}

void Ensemble::draw_rows(u32* counts) {
  const u32 count = rows();
  if (has_weights()) {
    task_.weight_scale = weights_->draw(random(), counts);
  } else if (parameters().bootstrap) {
    draw_with_replacement(random(), rows_drawn(parameters().max_samples, count), count, counts,
                          [=](u32 point) { return scale_below(point, count); });
  } else {
    for (u32 row = 0; row < count; ++row) counts[row] = 1;
  }
}

}  // namespace sapwood::detail
