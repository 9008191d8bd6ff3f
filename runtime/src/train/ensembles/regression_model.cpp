// Chooses a regression model's offsets, the grid of its leaves and the form of its sums.
#include "train/ensembles/regression_model.hpp"

#include "base/math.hpp"
#include "model/summation.hpp"

namespace sapwood::detail {
namespace {

/// Float32 leaves would keep fewer than 12 bits of such a range.
bool needs_offset(const Range& range) { return range.span() < range.magnitude() * 0x1p-12; }

Range range_of(const Dataset& data, u32 output) {
  Range range;
  for (u32 row = 0; row < data.targets.rows; ++row) {
    if (data.weights.data != nullptr && data.weights.at<double>(row) == 0) continue;
    range.include(data.targets.at<double>(row, output));
  }
  return range;
}

/// The sums that the link turns into these targets. Under the exp link an error counts most at the greatest target, so
/// the range is that of the logarithm's tangent there: targets from 0 to 100 give sums from log 100 - 1 to log 100.
Range sums_for(const Range& targets, Link link) {
  if (link != Link::exp || targets.greatest == 0) return targets;
  return {log(targets.greatest) - targets.span() / targets.greatest, log(targets.greatest)};
}

}  // namespace

Status start_regression_model(const Setup& setup, const Dataset& data, Link link, ModelOutput& output,
                              LeafFormat& leaves, float weight_unit) {
  const u32 outputs = setup.shape.outputs;
  const u32 leaf_bits = setup.parameters.leaf_bits;
  bool has_offsets = false;
  double widest = 0;
  for (u32 k = 0; k < outputs; ++k) {
    const Range range = range_of(data, k);
    if (range.span() > 0 && range.span() < 1e-30) return Code::targets_too_small;
    has_offsets = has_offsets || (needs_offset(range) && !transforms_value(link));
    widest = maximum(widest, sums_for(range, link).span());
  }
  const LeafType leaf_type = outputs == 1 ? LeafType::value : LeafType::values;
  const Status status = output.start(leaf_type, link, leaf_bits, has_offsets, weight_unit);
  if (!status.ok()) return status;

  if (has_offsets && output.resumption().old == nullptr) {
    for (u32 k = 0; k < outputs; ++k) {
      const Range range = range_of(data, k);
      if (needs_offset(range)) output.writer().set_offset(k, range.least);
    }
  }
  if (leaf_bits != 0 && widest > 0) leaves.grid = power_of_two(exponent_of(widest) + 1 - static_cast<int>(leaf_bits));
  if (output.model().header().has_offsets()) leaves.offsets = output.model();
  return Code::ok;
}

bool needs_compensation(const Dataset& data, double grid, const ModelOutput& output, u64 new_trees) {
  const Range range = sums_for(range_of(data, 0), output.model().header().link);
  const double offset = output.model().offset(0);
  ValueRange sums{{range.least - offset, range.greatest - offset}, grid};
  const Model* old = output.resumption().old;
  if (old == nullptr) return boosting_needs_compensation(new_trees, sums);
  sums.grid = minimum(sums.grid, leaf_range(*old, 0).grid);
  // A model that is continued in place has the new trees already.
  const bool in_place = old->bytes().data == output.model().bytes().data;
  return boosting_needs_compensation(old->n_trees() + (in_place ? 0 : new_trees), sums);
}

}  // namespace sapwood::detail
