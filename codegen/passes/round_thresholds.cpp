// The runtime converts an integer input to float32 and then compares. An integer threshold gives the same side.
#include <cmath>
#include <limits>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

/// Above 2^24 several integers share a float: 16777219 rounds to 16777220, so the threshold 16777218 stays as it is,
/// and 16777221 does too, so 16777220 becomes 16777221.
double largest_integer_at_most(float threshold) {
  if (std::fabs(threshold) > 0x1p32F) return threshold;
  const double next = std::nextafter(threshold, std::numeric_limits<float>::infinity());
  const double candidate = std::floor((threshold + next) / 2);
  return static_cast<float>(candidate) > threshold ? candidate - 1 : candidate;
}

}  // namespace

void round_thresholds(Lowered& lowered) {
  if (lowered.has_float_input()) return;
  for (EditableTree& tree : lowered.trees) {
    for (Node& node : tree.nodes) {
      if (node.is_leaf() || node.is_categorical()) continue;
      node.threshold = largest_integer_at_most(static_cast<float>(node.threshold));
      node.missing_left = false;  // no integer is missing
    }
  }
}

}  // namespace sapwood::codegen
