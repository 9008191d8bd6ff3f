// The header of a regression model, which follows from the range of its targets and the number of its trees.
#include "ensemble/session.hpp"
#include "model/summation.hpp"

namespace sapwood::detail {
namespace {

/// Float32 leaves would keep fewer than 12 bits of such a range.
bool needs_offset(const ValueRange& range) { return range.span() < range.magnitude() * 0x1p-12; }

ValueRange range_of(const Session& session, u32 output) {
  const Dataset& data = session.data;
  ValueRange range;
  for (u32 row = 0; row < data.targets.rows; ++row) {
    if (data.weights.data != nullptr && data.weights.at<double>(row) == 0) continue;
    range.include(data.targets.at<double>(row, output));
  }
  return range;
}

/// What leaves are rounded to multiples of, or 0 if they are not rounded.
double grid_for(u32 leaf_bits, double span) {
  return leaf_bits != 0 && span > 0 ? power_of_two(exponent_of(span) + 1 - static_cast<int>(leaf_bits)) : 0;
}

/// A continued model keeps compensated sums if it has them, since its old targets are not known.
void choose_boosting_sums(Session& session, u64 new_trees) {
  const Model model = session.model.model();
  if (model.header().has_compensated_sums()) return;
  const ValueRange targets = range_of(session, 0);
  ValueRange sums{targets.least - model.offset(0), targets.greatest - model.offset(0),
                  grid_for(session.parameters.leaf_bits, targets.span())};
  u64 trees = new_trees;
  if (const Model* old = session.options.resume) {
    const bool in_place = old->bytes().data == model.bytes().data;
    trees = in_place ? model.n_trees() : old->n_trees() + new_trees;
    sums.grid = lesser(sums.grid, leaf_range(*old, 0).grid);
  }
  session.model.set_compensated_sums(boosting_needs_compensation(trees, sums));
}

}  // namespace

Status start_regression_model(Session& session, Link link, float weight_unit) {
  const u32 outputs = session.plan.shape.outputs;
  const u32 leaf_bits = session.parameters.leaf_bits;
  bool has_offsets = false;
  double widest = 0;
  for (u32 output = 0; output < outputs; ++output) {
    const ValueRange range = range_of(session, output);
    if (range.span() > 0 && range.span() < 1e-30) return Code::targets_too_small;
    has_offsets = has_offsets || needs_offset(range);
    widest = greater(widest, range.span());
  }
  const LeafType leaf_type = outputs == 1 ? LeafType::value : LeafType::values;
  const Status status = session.start_model(leaf_type, link, leaf_bits, has_offsets, weight_unit);
  if (!status.ok()) return status;

  for (u32 output = 0; has_offsets && session.options.resume == nullptr && output < outputs; ++output) {
    const ValueRange range = range_of(session, output);
    if (needs_offset(range)) session.model.set_offset(output, range.least);
  }
  LeafFormat& format = session.grower.leaf_format;
  format.grid = grid_for(leaf_bits, widest);
  if (session.model.model().header().has_offsets()) format.offsets = session.model.model();
  return Code::ok;
}

void choose_sums(Session& session, Status /*ending*/) {
  // A model that has gained no tree stays as it was.
  if (session.trees_done <= session.trees_to_drop) return;
  if (session.model.model().header().link == Link::identity) {
    choose_boosting_sums(session, session.trees_done - session.trees_to_drop);
  } else {
    choose_forest_sums(session.model);
  }
}

}  // namespace sapwood::detail
