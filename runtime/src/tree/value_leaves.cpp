// Nodes of a regression tree, and the values of its leaves.
#include "tree/grower.hpp"

namespace sapwood::detail {
namespace {

bool open(Grower& grower, Node& node, bool may_split) {
  if (!refresh_levels(grower.samples, node) || !may_split) return false;
  grower.splitter->load(node, true);
  if (grower.search.monotonic != nullptr) {
    const Moments moments = moments_of(grower.samples, node, 0);
    grower.search.centre = moments.mean - moments.mean_level * node.target_unit;
  }
  return true;
}

u32 stored(const LeafFormat& format, double value, u32 output) {
  if (format.offsets.is_open()) value -= format.offsets.offset(output);
  if (format.grid > 0) value = nearest(value / format.grid) * format.grid;
  // Adding 0 turns -0.0 into 0.0.
  return bit_cast<u32>(static_cast<float>(value) + 0.0F);
}

u32 leaf(Grower& grower, const Node& node, double& weight, double& impurity) {
  const Samples& samples = grower.samples;
  const Moments first = moments_of(samples, node, 0);
  if (grower.writer.wants_statistics() && node.rows() > 1) {
    impurity = samples.targets.columns == 1 ? first.variance : squared_error_of(samples, node);
    if (grower.search.formulas->criterion == Impurity::poisson) impurity = poisson_deviance_of(samples, node);
  }
  weight = first.weight;
  double value = clamp(first.mean, node.least, node.greatest);
  if (grower.limits.l2 > 0) value *= weight / (weight + grower.limits.l2 / node.weight_unit);
  if (samples.targets.columns == 1) return stored(grower.leaf_format, value, 0);

  const u32 index = grower.writer.pool_size();
  for (u32 output = 0; output < samples.targets.columns; ++output) {
    grower.writer.add_to_pool(stored(grower.leaf_format, mean_of(samples, node, output), output));
  }
  return index;
}

}  // namespace

const TargetPart value_part{open, leaf};

}  // namespace sapwood::detail
