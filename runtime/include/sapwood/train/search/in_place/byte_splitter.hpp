// The splitter for a classifier of 8-bit features and labels, in the least memory. With no missing values, no sorting
// and one element type, it takes a third of the in-place splitter's code and instructions, and finds the same cuts.
#pragma once

#include "sapwood/train/search/node_splitter.hpp"

namespace sapwood::detail {

class ByteSplitter : public NodeSplitter {
 public:
  struct Arrays {
    NodeArrays node;
    Scratch scratch;
    /// A node's records have a slot only for each class that it has. These map labels to slots, and back.
    u8* slot_of;
    u32* label_of;
  };

  /// It counts a `window` of values at a time.
  static constexpr Arrays lay_out_for(Arena& arena, const Setup& setup, u32 window) {
    return {lay_out_node(arena, setup), Scratch::lay_out(arena, setup.extent.record_blocks, window, 0, 0),
            arena.take<u8>(setup.extent.values), arena.take<u32>(setup.extent.values)};
  }
  /// 41 values never take more room than the in-place splitter does.
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) { return lay_out_for(arena, setup, 41); }
  static constexpr Arrays lay_out_roomy(Arena& arena, const Setup& setup) { return lay_out_for(arena, setup, 255); }
  ByteSplitter(const Setup& setup, const Arrays& arrays, const Context& context);

  /// Any byte is a valid feature, so there is nothing to check.
  Status prepare(u32 /*step*/) override { return Code::ok; }
  void init_root(Node& root) override { root.end = samples_.pack(); }
  void load_node(Node& node, bool searching) override;
  void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) override;

 protected:
  template <class WeightOf>
  void add_rows_with(u32 feature, u32 first_key, u32 width, Block* bins, WeightOf weight_of) const;
  /// Adds each row with one of `width` keys to that key's bin.
  virtual void add_rows(u32 feature, u32 first_key, u32 width, Block* bins) const;

 private:
  struct Column;

  void search(const FeatureDraw& draw, u32 first) override;
  [[nodiscard]] bool is_constant(u32 feature) const override;
  [[nodiscard]] Column column_of(u32 feature) const;
  [[nodiscard]] Column labels() const;
  [[nodiscard]] KeyRange range_of(u32 feature) const;
  void count(u32 feature, u32 first_key, u32 width) const;
  u32 accumulate(u32 first_key, u32 width);
  void screen(u32 cuts);

  u8* slot_of_;
  u32* label_of_;
  /// The loaded node's entries.
  const u32* begin_ = nullptr;
  const u32* end_ = nullptr;
  /// A value's key is its byte with these bits flipped, which puts int8 in order.
  u32 flip_;
  CutScan own_scan_;
};

/// For a plan whose rows may have weights.
class WeightedByteSplitter final : public ByteSplitter {
 public:
  WeightedByteSplitter(const Setup& setup, const Arrays& arrays, const Context& context);

 private:
  void add_rows(u32 feature, u32 first_key, u32 width, Block* bins) const override;
};

}  // namespace sapwood::detail
