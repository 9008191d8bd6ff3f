// A tile's rows in order of each feature. Stable partitions keep that order all the way down its subtree.
#pragma once

#include "sapwood/simd/list_scan.hpp"
#include "sapwood/train/tiles/value_rows.hpp"

namespace sapwood::detail {

/// One feature's entries, among those of its group.
struct List {
  u32* entries;
  std::size_t stride;

  u32& operator[](std::size_t position) const { return entries[position * stride]; }
  [[nodiscard]] u32 key(u32 position) const { return key_of_entry((*this)[position]); }
};

/// There are two copies of the lists. A node's lie in one, at its own positions, and its children's in the other.
class SortedLists {
 public:
  struct Arrays {
    u32* entries[2];
    /// By twice a row's number: 0 if the row goes right, and otherwise the bytes from one entry of a list to the next.
    u8* steps;
    // For sorting.
    u32* keys;
    Pair* pairs;
    u32* counters;
  };

  static constexpr u64 cells_of(const Setup& setup) {
    return u64{setup.extent.tile_rows} * ((setup.shape.features + 3) / 4 * 4);
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const u64 rows = setup.extent.tile_rows;
    return {{arena.take_lines<u32>(cells_of(setup)), arena.take_lines<u32>(cells_of(setup))},
            arena.take<u8>(2 * rows),
            arena.take<u32>(rows),
            arena.take<Pair>(2 * rows),
            arena.take<u32>(radix_counters)};
  }

  /// `lanes` features make a group.
  SortedLists(const Setup& setup, const Arrays& arrays, u32 lanes);

  /// Less than Extent::tile_rows where the last group has many lanes to spare.
  [[nodiscard]] u32 most_rows() const { return most_rows_; }
  [[nodiscard]] u32 groups() const { return groups_; }
  [[nodiscard]] std::size_t group_stride() const { return group_stride_; }
  [[nodiscard]] bool any_missing() const { return any_missing_; }

  /// For the tile's root, whose samples are those of `node`.
  void sort(const NodeSplitter& splitter, const Node& node);

  [[nodiscard]] List list(const Node& node, u32 feature) const {
    const u32 lane = feature & (lanes_ - 1);
    return {arrays_.entries[node.depth & 1] + std::size_t{feature - lane} * rows_ + node.begin * lanes_ + lane, lanes_};
  }

  void set_side(u32 entry, bool left) const { arrays_.steps[entry & 0xFFFF] = static_cast<u8>(left ? 4 * lanes_ : 0); }
  /// Once every row of the node has its side.
  void partition(const Node& node, u32 left_rows) const;

 private:
  void sort_by_counting(u32 n_keys, List list) const;
  void sort_by_radix(u32 bits, bool keep_keys, List list) const;

  const Arrays arrays_;
  u32 features_;
  u32 lanes_;
  u32 groups_;
  u32 most_rows_;
  /// The keys that the memory of the pairs can count.
  u32 most_counted_;
  u32 rows_ = 0;
  std::size_t group_stride_ = 0;
  bool any_missing_ = false;
};

}  // namespace sapwood::detail
