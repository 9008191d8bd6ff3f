// The header of a regression model, which follows from the range of its targets.
#include "ensemble/session.hpp"

namespace sapwood::detail {
namespace {

struct TargetRange {
  double least = infinity;
  double greatest = -infinity;

  [[nodiscard]] double span() const { return greatest - least; }
  /// Float32 leaves would keep fewer than 12 bits of such a range.
  [[nodiscard]] bool needs_offset() const { return span() < greater(greatest, -least) * 0x1p-12; }
};

TargetRange range_of(const Session& session, u32 output) {
  const Dataset& data = session.data;
  TargetRange range;
  for (u32 row = 0; row < data.targets.rows; ++row) {
    if (data.weights.data != nullptr && data.weights.at<double>(row) == 0) continue;
    range.least = lesser(range.least, data.targets.at<double>(row, output));
    range.greatest = greater(range.greatest, data.targets.at<double>(row, output));
  }
  return range;
}

}  // namespace

Status start_regression_model(Session& session, Link link, float weight_unit) {
  const u32 outputs = session.plan.shape.outputs;
  const u32 leaf_bits = session.parameters.leaf_bits;
  bool has_offsets = false;
  double widest = 0;
  for (u32 output = 0; output < outputs; ++output) {
    const TargetRange range = range_of(session, output);
    if (range.span() > 0 && range.span() < 1e-30) return Code::targets_too_small;
    has_offsets = has_offsets || range.needs_offset();
    widest = greater(widest, range.span());
  }
  const LeafType leaf_type = outputs == 1 ? LeafType::value : LeafType::values;
  const Status status = session.start_model(leaf_type, link, leaf_bits, has_offsets, weight_unit);
  if (!status.ok()) return status;

  for (u32 output = 0; has_offsets && session.options.resume == nullptr && output < outputs; ++output) {
    const TargetRange range = range_of(session, output);
    if (range.needs_offset()) session.model.set_offset(output, range.least);
  }
  LeafFormat& format = session.grower.leaf_format;
  if (leaf_bits != 0 && widest > 0) format.grid = power_of_two(exponent_of(widest) + 1 - static_cast<int>(leaf_bits));
  if (session.model.model().header().has_offsets()) format.offsets = session.model.model();
  return Code::ok;
}

}  // namespace sapwood::detail
