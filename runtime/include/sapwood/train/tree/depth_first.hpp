// Grows a tree depth-first, writing each node as it goes.
#pragma once

#include "sapwood/train/tree/grower.hpp"

namespace sapwood::detail {

class DepthFirst : public Builder {
 public:
  using Arrays = Node*;

  /// The smaller child goes first, so each node that waits has over twice the rows of the next.
  static constexpr u32 waiting_nodes(const Extent& e) { return minimum(e.depth, bit_width(e.rows)); }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return arena.take<Node>(setup.extent.waiting_nodes + 3);
  }
  DepthFirst(const Setup& setup, Node* stack, Grower* grower);

  void start() final;
  bool step() override;

 protected:
  Grower& grower_;
  Node* stack_;
  u32 waiting_ = 0;
};

}  // namespace sapwood::detail
