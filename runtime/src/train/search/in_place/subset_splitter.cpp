// Draws each tree's features, and hides the others.
#include "sapwood/train/search/in_place/subset_splitter.hpp"

#include "train/data/keys.hpp"

namespace sapwood::detail {

SubsetSplitter::SubsetSplitter(const Setup& setup, const Arrays& arrays, const Context& context)
    : InPlaceSplitter(setup, arrays.in_place, context), is_in_subset_(arrays.is_in_subset) {}

void SubsetSplitter::draw_subset(u64 root_path, Amount size, u32 features, bool* is_in_subset) {
  Random random(derive(root_path, Use::subset));
  Selection selection{features_drawn(size, features), features};
  for (u32 feature = 0; feature < features; ++feature) is_in_subset[feature] = selection.takes_next(random);
}

void SubsetSplitter::init_root(Node& root) {
  draw_subset(root.path, setup_.parameters.max_features, setup_.shape.features, is_in_subset_);
  InPlaceSplitter::init_root(root);
}

void SubsetSplitter::load_keys(u32 feature, u32 first, u32 count, u32* keys) const {
  if (is_in_subset_[feature]) return InPlaceSplitter::load_keys(feature, first, count, keys);
  for (u32 i = 0; i < count; ++i) keys[i] = missing_key;
}

}  // namespace sapwood::detail
