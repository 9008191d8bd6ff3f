// Grows a tree depth-first, writing each node as it goes.
#include <new>

#include "tree/grower.hpp"

namespace sapwood::detail {
namespace {

template <bool Plain>
class DepthFirst final : public Builder {
 public:
  DepthFirst(Grower& grower, Node* stack) : grower_(grower), stack_(stack) {}

  void start() override {
    grower_.plant(stack_[0]);
    waiting_ = 1;
  }

  bool step() override {
    Node node = stack_[--waiting_];
    Decision decision;
    if (!grower_.decide<Plain>(node, decision)) {
      grower_.write_leaf<Plain>(node);
      return waiting_ > 0;
    }
    Node& under = stack_[waiting_++];
    Node& top = stack_[waiting_++];
    Cut& cut = grower_.splitter->best();
    grower_.split(node, cut, top, under);
    top.number = grower_.write_split<Plain>(node.number, cut, decision);
    under.number = top.number + 1;
    // The smaller child goes first, so no more than log2(rows) nodes ever wait, however deep the tree.
    if (top.rows() > under.rows()) exchange(top, under);
    return true;
  }

 private:
  Grower& grower_;
  Node* stack_;
  u32 waiting_ = 0;
};

template <bool Plain>
Builder* make(Grower& grower, unsigned char* workspace) {
  static_assert(sizeof(DepthFirst<Plain>) <= builder_bytes);
  const Layout& at = grower.plan.layout;
  return new (workspace + at.builder) DepthFirst<Plain>(grower, reinterpret_cast<Node*>(workspace + at.nodes));
}

}  // namespace

const BuilderPart depth_first_part{make<false>};
const BuilderPart plain_depth_first_part{make<true>, nullptr};

}  // namespace sapwood::detail
