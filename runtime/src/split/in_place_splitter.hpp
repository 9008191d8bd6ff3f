// The splitter for the least memory. It reads the features where they lie, and keeps nothing for a row or a node.
#pragma once

#include "sapwood/plan.hpp"
#include "split/node_splitter.hpp"

namespace sapwood::detail {

class InPlaceSplitter final : public KeyedSplitter {
 public:
  InPlaceSplitter(const Parts& parts, const Dataset& data, const Samples& samples, Search& search,
                  const Scratch& scratch);

  void plant(u32 rows, Node& root) override { root.end = samples_.pack(rows); }
  void load(Node& node, bool searching) override;
  void search(const FeatureDraw& draw, u32 first) override;
  void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) override;
  void release(Node& /*node*/) override {}

  void load_keys(u32 feature, u32 first, u32 count, u32* keys) const override;
  void add_rows(u32 first, u32 count, const u32* bin_of, Quad* bins) const override;
  [[nodiscard]] float value_of(u32 feature, u32 key) const override;

 private:
  [[nodiscard]] bool is_categorical(u32 feature) const {
    return data_.categorical != nullptr && data_.categorical[feature] != 0;
  }

  const Parts& parts_;
  const Dataset& data_;
  const Samples& samples_;
  NodeSums& sums_;
  CutScan own_scan_;
};

}  // namespace sapwood::detail
