// A tile is a compact copy of one node's rows, in which that node's whole subtree is grown by one loop that makes no
// indirect call for a small node. It writes the very bytes that the grower would have.
#pragma once

#include "sapwood/train/tree/depth_first.hpp"

namespace sapwood::detail {

/// A depth-first builder that offers each node to its tile, if the node has no more than Extent::tile_rows.
class Tile : public DepthFirst {
 public:
  bool step() final;

 protected:
  Tile(const Setup& setup, Node* stack, Grower* grower) : DepthFirst(setup, stack, grower), setup_(setup) {}
  ~Tile() = default;

  /// Writes the whole subtree of a node that has yet to be loaded; or returns false, and leaves the node to the
  /// splitter, where that is faster. It may reorder the node's samples.
  virtual bool grow(Node& node) = 0;

  const Setup& setup_;
};

/// The descriptor of a tile.
struct TilePart {
  Factory<Builder> create;
  /// The most rows that are worth holding for this plan, or 0 if the tile does not suit it.
  u32 (*most_rows)(const Setup& setup);
  /// Whether its plans gain from ranks.
  bool wants_ranks = true;
};

constexpr u32 no_tile_rows(const Setup& /*setup*/) { return 0; }
/// It stands in for null, since with UndefinedBehaviorSanitizer a constant expression cannot compare addresses.
inline constexpr TilePart no_tile{nullptr, no_tile_rows};

}  // namespace sapwood::detail
