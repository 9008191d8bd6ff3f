// Walks each tree with what is known of each feature, and drops the cuts that have a side which no row can reach.
#include <algorithm>
#include <cmath>
#include <limits>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

/// The values that a feature may still have. Only numeric cuts narrow it.
struct Possible {
  InputRange range;
  bool missing;

  [[nodiscard]] bool any() const { return missing || range.least <= range.greatest; }
};

Possible after(Possible before, const Node& node, unsigned side, bool float_input) {
  if (node.is_categorical()) return before;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  before.missing = before.missing && side == node.missing_side();
  if (side == 0) {
    before.range.greatest = std::min(before.range.greatest, node.threshold);
  } else if (node.threshold == infinity) {
    before.range = {1, 0};
  } else {
    const double next = float_input ? std::nextafter(static_cast<float>(node.threshold), infinity) : node.threshold + 1;
    before.range.least = std::max(before.range.least, next);
  }
  return before;
}

void drop_from(EditableTree& tree, std::vector<Possible>& known, bool float_input) {
  constexpr std::uint32_t nowhere = UINT32_MAX;
  // A step sets what is known of a feature, and then visits a node; the step after a subtree only restores.
  struct Step {
    std::uint32_t feature;
    Possible possible;
    std::uint32_t node;
  };
  for (std::vector<Step> steps = {{0, known[0], 0}}; !steps.empty();) {
    const Step step = steps.back();
    steps.pop_back();
    known[step.feature] = step.possible;
    if (step.node == nowhere) continue;
    for (Node& node = tree.nodes[step.node]; !node.is_leaf();) {
      const Possible here = known[node.feature];
      const Possible left = after(here, node, 0, float_input);
      const Possible right = after(here, node, 1, float_input);
      if (left.any() && right.any()) {
        const std::uint32_t feature = node.feature;
        steps.insert(steps.end(),
                     {{feature, here, nowhere}, {feature, right, node.child[1]}, {feature, left, node.child[0]}});
        break;
      }
      node = tree.nodes[node.child[left.any() ? 0 : 1]];
    }
  }
  tree.compact();
}

}  // namespace

void drop_settled_cuts(Lowered& lowered) {
  std::vector<Possible> known(lowered.header.n_features, {range_of(lowered.input), lowered.has_float_input()});
  for (EditableTree& tree : lowered.trees) drop_from(tree, known, lowered.has_float_input());
}

}  // namespace sapwood::codegen
