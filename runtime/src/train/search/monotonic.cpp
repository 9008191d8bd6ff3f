// Monotonic constraints on a cut.
#include "base/math.hpp"
#include "sapwood/train/search/cut_scan.hpp"

namespace sapwood::detail {

namespace {

Code check(const Setup& setup, const Dataset& data) {
  for (u32 feature = 0; feature < setup.shape.features; ++feature) {
    const std::int8_t direction = setup.parameters.monotonic_cst[feature];
    if (direction * direction > (data.is_categorical(feature) ? 0 : 1)) return Code::bad_monotonic_cst;
  }
  return Code::ok;
}

bool admits_values(const NodeSearch& search, u32 feature, double on_left, double on_right, double& middle) {
  if ((on_right - on_left) * search.monotonic[feature] < 0) return false;
  if (minimum(on_left, on_right) < search.node->least || maximum(on_left, on_right) > search.node->greatest)
    return false;
  middle = (on_left + on_right) * 0.5;
  return true;
}

bool admits(const NodeSearch& search, u32 feature, const Block* left, u32 left_weight, double& middle) {
  const NodeSums& sums = search.sums;
  // A classifier's value is the share of the second of its two classes; a node that is searched has both.
  const auto amount = [&](const Block* record) { return sums.of_classes ? words(record)[1] : output_sum(record, 0); };
  const auto value = [&](i64 sum, u32 weight) {
    // With L2 regularisation the centre is 0, so this shrinks the value as its leaf will.
    const double mean = static_cast<double>(sum) / (weight + sums.l2);
    return sums.of_classes ? mean : search.centre + mean * search.node->target_unit;
  };
  const double on_left = value(amount(left), left_weight);
  const double on_right = value(amount(sums.total) - amount(left), sums.weight - left_weight);
  return admits_values(search, feature, on_left, on_right, middle);
}

void bound_children(const Setup& setup, const Cut& cut, Node& left, Node& right) {
  const std::int8_t direction = setup.parameters.monotonic_cst[cut.feature];
  if (direction == 0) return;
  (direction > 0 ? left : right).greatest = cut.middle;
  (direction > 0 ? right : left).least = cut.middle;
}

}  // namespace

const ConstraintFunctions monotonic_constraint{check, admits, admits_values, bound_children};

}  // namespace sapwood::detail
