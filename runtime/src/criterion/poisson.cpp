// Half the Poisson deviance. A cut scores its gain: the sum, over its sides, of S ln(the side's mean / the node's).
#include "criterion/formulas.hpp"
#include "math/elementary.hpp"
#include "sapwood/detail/parts.hpp"

namespace sapwood::detail {
namespace {

double score(const NodeSums& node, const Quad* left, u32 left_weight) {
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

double gain(const NodeSums& node, double cut_score) { return greater(cut_score, 0.0) / node.values; }

float bar(const NodeSums& /*node*/, double /*score*/) { return 0; }

}  // namespace

const Formulas poisson_formulas{Impurity::poisson, score, gain, bar, bound_nothing, nullptr};

}  // namespace sapwood::detail
