// Keeps the nodes that wait on a stack.
#include "sapwood/train/tree/depth_first.hpp"

namespace sapwood::detail {

DepthFirst::DepthFirst(const Setup& /*setup*/, Node* stack, Grower* grower) : grower_(*grower), stack_(stack) {}

void DepthFirst::start() {
  grower_.init_root(stack_[0]);
  waiting_ = 1;
}

bool DepthFirst::step() {
  Node& node = stack_[--waiting_];
  Decision decision;
  Cut* cut = grower_.find_split(node, decision);
  if (cut == nullptr) {
    grower_.write_leaf(node);
    return waiting_ > 0;
  }
  // The children are made above the node, which the larger then replaces.
  Node* children = &node + 1;
  grower_.split(node, *cut, children[0], children[1]);
  children[0].number = grower_.write_split(node.number, *cut, decision);
  children[1].number = children[0].number + 1;
  const bool right_is_smaller = children[0].rows() > children[1].rows();
  node = children[right_is_smaller ? 0 : 1];
  if (right_is_smaller) children[0] = children[1];
  waiting_ += 2;
  return true;
}

}  // namespace sapwood::detail
