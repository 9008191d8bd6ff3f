// Grows a whole tree in the workspace, always splitting the leaf that gains most, and then prunes it and writes it.
#pragma once

#include "sapwood/train/tree/grower.hpp"

namespace sapwood::detail {

class BestFirst final : public Builder {
 public:
  struct GrownNode {
    Node node;
    Cut cut;
    Decision decision;
    /// The place of its left child, which the right one follows; 0 for a leaf.
    u32 left = 0;
  };
  struct Arrays {
    GrownNode* nodes;
    u32* queue;
  };

  static constexpr bool is_needed(const Parameters& p) { return p.max_leaf_nodes != unlimited || p.ccp_alpha > 0; }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {arena.take<GrownNode>(u64{2} * setup.extent.leaves), arena.take<u32>(setup.extent.leaves + 1)};
  }
  BestFirst(const Setup& setup, const Arrays& arrays, Grower* grower);

  void start() override;
  bool step() override;

 private:
  [[nodiscard]] bool is_full() const { return (made_ + 1) / 2 >= parameters_.max_leaf_nodes; }
  [[nodiscard]] auto less() const;
  [[nodiscard]] auto swap() const;
  void search_next();
  void split_best();
  bool prune(double alpha);
  void start_writing();
  bool write_next();

  const Parameters& parameters_;
  Grower& grower_;
  GrownNode* nodes_;
  u32* queue_;
  u32 made_ = 0;
  u32 searched_ = 0;
  u32 queued_ = 0;
  bool writing_ = false;
  bool replaying_ = false;
};

}  // namespace sapwood::detail
