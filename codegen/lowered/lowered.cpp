// What can be read off the lowered form.
#include "codegen/lowered/lowered.hpp"

#include <algorithm>
#include <limits>

#include "codegen/text/c_text.hpp"
#include "host/core/error.hpp"

namespace sapwood::codegen {

std::uint32_t LoweredTree::depth() const {
  std::vector<std::uint32_t> height(nodes.size());
  for (std::size_t at = nodes.size(); at-- > 0;) {
    if (!nodes[at].is_leaf()) height[at] = 1 + std::max(height[nodes[at].child[0]], height[nodes[at].child[1]]);
  }
  return height[0];
}

void LoweredTree::compact() {
  struct Pending {
    std::uint32_t node;
    std::uint32_t parent;
    unsigned side;
  };
  std::vector<Node> kept;
  kept.reserve(nodes.size());
  for (std::vector<Pending> stack = {{0, 0, 0}}; !stack.empty();) {
    const Pending next = stack.back();
    stack.pop_back();
    const auto at = static_cast<std::uint32_t>(kept.size());
    const Node& node = nodes[next.node];
    if (at != 0) kept[next.parent].child[next.side] = at;
    kept.push_back(node);
    if (!node.is_leaf()) stack.insert(stack.end(), {{node.child[1], at, 1}, {node.child[0], at, 0}});
  }
  nodes = std::move(kept);
}

std::size_t Lowered::n_splits() const {
  std::size_t count = 0;
  for (const LoweredTree& tree : trees) count += tree.n_splits();
  return count;
}

unsigned Lowered::sum_bytes() const {
  if (has_float_sums()) return 4;
  const bool may_be_narrow = form != LeafForm::amount && header.link != Link::one_hot;
  return std::max(unsigned_bytes(greatest_sum), may_be_narrow ? 1U : 4U);
}

std::uint64_t Lowered::reach(const LoweredTree& tree) const {
  if (form == LeafForm::label) return tree.weight;
  std::uint64_t most = 0;
  for (const Node& node : tree.nodes) {
    if (!node.is_leaf()) continue;
    std::uint64_t total = node.leaf;
    if (form == LeafForm::votes) {
      std::size_t at = node.leaf;
      for (total = votes[at].amount; !votes[at].last;) total += votes[++at].amount;
    }
    most = std::max(most, total);
  }
  return most;
}

InputRange range_of(Element input) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (input) {
    case Element::uint8: return {0, UINT8_MAX};
    case Element::int8: return {INT8_MIN, INT8_MAX};
    case Element::uint16: return {0, UINT16_MAX};
    case Element::int16: return {INT16_MIN, INT16_MAX};
    case Element::int32: return {INT32_MIN, INT32_MAX};
    case Element::float32: return {-infinity, infinity};
    case Element::float64: break;
  }
  throw Error("a predictor cannot take doubles, since models compare features as float32; use the input type float");
}

}  // namespace sapwood::codegen
