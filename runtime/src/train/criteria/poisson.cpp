// Half the Poisson deviance. A cut scores its gain: the sum, over its sides, of S ln(the side's mean / the node's).
#include "base/math.hpp"
#include "sapwood/train/criteria/criteria.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

double score(const NodeSums& node, const Block* left, u32 left_weight) {
  const double weight = node.weight;
  double sum = 0;
  for (u32 output = 0; output < node.values; ++output) {
    const i64 total = output_sum(node.total, output);
    const i64 part = output_sum(left, output);
    // A side would predict 0, whose deviance from any other count is infinite.
    if (part == 0 || part == total) return -infinity;
    const auto term = [&](i64 side, u32 side_weight) {
      const auto s = static_cast<double>(side);
      return s * log(s * weight / (static_cast<double>(total) * side_weight));
    };
    sum += term(part, left_weight) + term(total - part, node.weight - left_weight);
  }
  return sum;
}

double gain(const NodeSums& node, double cut_score) { return maximum(cut_score, 0.0) / node.values; }

// Without vectors there is no screen. The kernels' bounds add up positive terms, each with a few roundings.
float least_bound(const NodeSums& /*node*/, double cut_score) { return static_cast<float>(cut_score * (1 - 0x1p-18)); }

double deviance_of(const Samples& samples, const Node& node, u32 output) {
  const Moments moments = moments_of(samples, node, output);
  const std::size_t outputs = samples.targets.columns;
  // A term is under 2^36 in size, so a sixteenth of it times the weight fits.
  i64 sum = 0;
  samples.for_each(node.begin, node.end, [&](std::size_t /*i*/, u32 row, i64 weight) {
    const double x = samples.quantised[row * outputs + output];
    if (x > 0) sum += weight * static_cast<i64>(nearest(x * log(x / moments.quantised_mean) / 16));
  });
  return maximum(static_cast<double>(sum) * 16 / moments.weight, 0.0);
}

NodeSummary summarise(const NodeView& view, bool with_impurity) {
  const Moments first = moments_of(view.samples, view.node, 0);
  if (!with_impurity || view.node.rows() == 1) return {first.weight, 0, first.mean};
  const u32 outputs = view.samples.targets.columns;
  double deviance = 0;
  for (u32 output = 0; output < outputs; ++output) deviance += deviance_of(view.samples, view.node, output);
  return {first.weight, deviance / outputs, first.mean};
}

}  // namespace

const ScoreFunctions poisson_scores{score,       bound_nothing, &Kernels::bound_poisson,
                                    least_bound, false,         &Kernels::scan_poisson};
const ImpurityFunctions poisson_impurity{gain, summarise, mean_of_output, 1};

}  // namespace sapwood::detail
