// The in-place splitter for an isolation forest with max_features, in which each tree has its own subset of the
// features.
#pragma once

#include "sapwood/base/random.hpp"
#include "sapwood/train/search/in_place/in_place_splitter.hpp"

namespace sapwood::detail {

/// The other features seem to be missing in every row, so a node draws on until it has one of the subset.
class SubsetSplitter final : public InPlaceSplitter {
 public:
  struct Arrays {
    InPlaceSplitter::Arrays in_place;
    bool* is_in_subset;
  };

  static constexpr bool is_needed(const Setup& setup) {
    return setup.parameters.kind == Kind::isolation && !is_all(setup.parameters.max_features);
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {InPlaceSplitter::lay_out(arena, setup), arena.take<bool>(setup.shape.features)};
  }
  static constexpr Arrays lay_out_roomy(Arena& arena, const Setup& setup) {
    return {InPlaceSplitter::lay_out_roomy(arena, setup), arena.take<bool>(setup.shape.features)};
  }
  SubsetSplitter(const Setup& setup, const Arrays& arrays, const Context& context);

  /// Writes, for each feature, whether the tree whose root has this Node::path may test it.
  static void draw_subset(u64 root_path, Amount size, u32 features, bool* is_in_subset);

  void init_root(Node& root) override;
  void load_keys(u32 feature, u32 first, u32 count, u32* keys) const override;

 private:
  bool* is_in_subset_;
};

}  // namespace sapwood::detail
