// The search of features that have two values, and so one cut, read where they lie. A wide table of them would spend
// most of its time on starting each feature's scan, so here one screen takes the cuts of many.
#pragma once

#include "sapwood/train/search/coarse/row_chunk.hpp"
#include "sapwood/train/search/cut_scan.hpp"

namespace sapwood::detail {

class FlagSearch {
 public:
  struct Flag {
    u32 feature;
    u32 order;
    /// The lesser of its values, and that value's key.
    float low;
    u32 key;
  };

  /// The scan's chunk is at least this.
  static constexpr u32 capacity = 128;
  /// It borrows this much while it searches.
  static constexpr u32 room_blocks = RowChunk::capacity;

  static constexpr Flag* lay_out(Arena& arena, const Setup& setup) {
    return arena.take<Flag>(minimum(setup.extent.features_drawn, capacity));
  }
  FlagSearch(Flag* flags, Block* room, CutScan& scan, RowChunk& rows, const Samples& samples, const Matrix& features)
      : flags_(flags), room_(room), scan_(scan), rows_(rows), samples_(samples), features_(features) {}

  [[nodiscard]] bool suits_node() const { return scan_.search.sums.blocks == 1; }
  /// The search may be put off until finish().
  void search(const Flag& flag) {
    flags_[size_++] = flag;
    if (size_ == capacity) finish();
  }
  void finish();

 private:
  template <class Cell>
  void add_up_lefts(const Cell* cells, Block* lefts) const;

  Flag* flags_;
  Block* room_;
  CutScan& scan_;
  RowChunk& rows_;
  const Samples& samples_;
  const Matrix& features_;
  u32 size_ = 0;
};

}  // namespace sapwood::detail
