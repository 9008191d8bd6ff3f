// The splitter for a classifier of 8-bit features and labels, in the least memory. With no missing values, no sorting
// and one element type, it takes a third of the in-place splitter's code and instructions, and finds the same cuts.
#pragma once

#include "split/node_splitter.hpp"

namespace sapwood::detail {

class ByteSplitter final : public NodeSplitter {
 public:
  ByteSplitter(const Matrix& features, const Samples& samples, Search& search, const Scratch& scratch)
      : features_(features),
        samples_(samples),
        sums_(search.sums),
        classes_(search.sums.values),
        flip_(features.element == Element::int8 ? 128 : 0),
        own_scan_(search, scratch) {
    scan_ = &own_scan_;
  }

  void plant(u32 rows, Node& root) override { root.end = samples_.pack(rows); }
  void load(Node& node, bool searching) override;
  void search(const FeatureDraw& draw, u32 first) override;
  void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) override;
  void release(Node& /*node*/) override {}
  [[nodiscard]] bool is_constant(u32 feature) const override;

 private:
  struct Column;
  struct Range {
    u32 least;
    u32 greatest;
  };

  [[nodiscard]] Column column_of(u32 feature) const;
  [[nodiscard]] Column labels() const;
  /// By label, the word of a record that holds its weight.
  [[nodiscard]] u8* slot_of() const { return reinterpret_cast<u8*>(own_scan_.scratch.bins); }
  [[nodiscard]] Range range_of(u32 feature) const;
  template <class WeightOf>
  void add_rows(u32 feature, u32 first_key, u32 width, Quad* bins, WeightOf weight_of) const;
  void count(u32 feature, u32 first_key, u32 width) const;
  u32 accumulate(u32 first_key, u32 width);
  void screen(u32 cuts);

  const Matrix& features_;
  const Samples& samples_;
  NodeSums& sums_;
  /// The loaded node's entries.
  const u32* begin_ = nullptr;
  const u32* end_ = nullptr;
  u32 classes_;
  /// A value's key is its byte with these bits flipped, which puts int8 in order.
  u32 flip_;
  CutScan own_scan_;
};

}  // namespace sapwood::detail
