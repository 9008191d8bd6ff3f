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

/// A continued model keeps compensated sums if it has them, since its old targets are not known.
void choose_boosting_sums(Session& session) {
  const Model model = session.model.model();
  if (model.header().has_compensated_sums()) return;
  const ValueRange targets = range_of(session, 0);
  ValueRange sums{targets.least - model.offset(0), targets.greatest - model.offset(0), session.grower.leaf_format.grid};
  u64 trees = session.stages_left();
  if (const Model* old = session.options.resume) {
    trees += old->n_trees();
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
  if (leaf_bits != 0 && widest > 0) format.grid = power_of_two(exponent_of(widest) + 1 - static_cast<int>(leaf_bits));
  if (session.model.model().header().has_offsets()) format.offsets = session.model.model();
  if (link == Link::identity) choose_boosting_sums(session);
  return Code::ok;
}

}  // namespace sapwood::detail
