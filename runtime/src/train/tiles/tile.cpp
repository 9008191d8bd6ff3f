// Offers the next node to the tile.
#include "sapwood/train/tiles/tile.hpp"

namespace sapwood::detail {

bool Tile::step() {
  Node& node = stack_[waiting_ - 1];
  if (node.rows() > setup_.extent.tile_rows || !grow(node)) return DepthFirst::step();
  return --waiting_ > 0;
}

}  // namespace sapwood::detail
