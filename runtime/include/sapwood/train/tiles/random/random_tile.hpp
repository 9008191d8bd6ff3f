// The tile for the random splitter, for classes or one output. Features stay where they are, and only a short record
// of each row moves when a node is split. A parent hands its children their sums.
#pragma once

#include "sapwood/train/tiles/random/random_search.hpp"
#include "sapwood/train/tiles/tile.hpp"

namespace sapwood::detail {

class RandomTile final : public Tile {
 public:
  /// A node of the subtree that has yet to be written.
  struct Waiting {
    Node node;
    NodeSums sums;
    /// What `sums.labels` points to.
    u32* labels;
  };

  struct Arrays {
    Node* stack;
    TileFeatures::Arrays features;
    RandomSearch::Arrays search;
    /// A node's rows lie in one of these, and its children's in the other.
    RandomRow* rows[2];
    Waiting* waiting;
    /// For each waiting node.
    Block* totals;
    u32* labels;
    u32* class_starts;
  };

  static constexpr u32 most_rows(const Setup& setup) {
    const Parameters& p = setup.parameters;
    const bool of_sums = traits_of(p.criterion).basis != Basis::order_statistics && p.monotonic_cst == nullptr;
    // An isolation tree draws too few rows to repay the copy.
    if (!of_sums || setup.extent.values > (setup.extent.of_classes ? most_random_classes : 1)) return 0;
    if (p.splitter != Splitter::random || p.kind == Kind::isolation) return 0;
    const u32 copied = TileFeatures::can_do_without_copy(setup) ? 0 : setup.shape.features;
    return minimum(setup.shape.rows, most_random_cells / (copied + 2 * u32{sizeof(RandomRow)} / 4));
  }
  static constexpr u32 most_waiting(const Setup& setup) { return bit_width(setup.extent.tile_rows) + 1; }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const Extent& e = setup.extent;
    const u64 waiting = most_waiting(setup);
    return {DepthFirst::lay_out(arena, setup),
            TileFeatures::lay_out(arena, setup),
            RandomSearch::lay_out(arena, setup),
            {arena.take_lines<RandomRow>(e.tile_rows), arena.take_lines<RandomRow>(e.tile_rows)},
            arena.take<Waiting>(waiting),
            arena.take<Block>(waiting * e.record_blocks),
            arena.take<u32>(waiting * e.values),
            arena.take<u32>(e.values + 1)};
  }
  RandomTile(const Setup& setup, const Arrays& arrays, Grower* grower);

 private:
  bool grow(Node& node) override;
  void load(Waiting& top, const Node& node);
  void order_by_class(const Node& node);
  void add_up(Waiting& at);
  bool rescale(Waiting& at);
  const Cut* find_cut(Waiting& at);
  bool accept(const NodeView& view, const Cut& cut);
  [[nodiscard]] bool is_plain_leaf(const Node& node, u32 weight) const;
  void write_plain_leaf(const Node& node, u32 number, const RandomRow& first, u32 rows, u32 weight);
  bool write_pair(const Node& node, u32 left_number);
  void split(Waiting& at, u32 left_number);
  void share_classes(Waiting& left, Waiting& right, const NodeSums& parent);
  void write_leaf(Waiting& at);
  void write_back(const Node& node) const;

  [[nodiscard]] RandomRow* rows_of(const Node& node) const {
    return arrays_.rows[node.depth % 2] + (node.begin - first_);
  }

  const Arrays arrays_;
  const Samples& samples_;
  TileFeatures features_;
  RandomSearch search_;
  /// The position among the samples of the tile's first row.
  u32 first_ = 0;
  /// Whether any rule is stated in weights.
  bool limits_weight_ = false;
};

inline constexpr TilePart random_tile{create<Builder, RandomTile>, RandomTile::most_rows, false};

}  // namespace sapwood::detail
