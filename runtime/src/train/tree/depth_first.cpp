// Keeps the nodes that wait on a stack.
#include "sapwood/train/tree/depth_first.hpp"

namespace sapwood::detail {

DepthFirst::DepthFirst(const Setup& /*setup*/, Node* stack, Grower* grower) : grower_(*grower), stack_(stack) {}

void DepthFirst::start() {
  grower_.init_root(stack_[0]);
  waiting_ = 1;
}

bool DepthFirst::step() {
  Node node = stack_[--waiting_];
  Decision decision;
  Cut* cut = grower_.find_split(node, decision);
  if (cut == nullptr) {
    grower_.write_leaf(node);
    return waiting_ > 0;
  }
  Node& under = stack_[waiting_++];
  Node& top = stack_[waiting_++];
  grower_.split(node, *cut, top, under);
  top.number = grower_.write_split(node.number, *cut, decision);
  under.number = top.number + 1;
  if (top.rows() > under.rows()) exchange(top, under);
  return true;
}

}  // namespace sapwood::detail
