// A median only compares leaves, so it can work on their ranks and look up one float at the end.
#include <algorithm>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {

void rank_median_leaves(Lowered& lowered) {
  if (lowered.header.link != Link::median) return;
  std::vector<std::uint32_t> sorted;
  for (const EditableTree& tree : lowered.trees)
    for_each_leaf(tree, [&](std::uint32_t leaf) { sorted.push_back(leaf); });
  std::ranges::sort(sorted, {}, order_of);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  for (EditableTree& tree : lowered.trees) {
    for_each_leaf(tree, [&](std::uint32_t& leaf) {
      leaf =
          static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, order_of(leaf), {}, order_of) - sorted.begin());
    });
  }
  for (const std::uint32_t bits : sorted) lowered.reals.push_back(bit_cast<float>(bits));
}

}  // namespace sapwood::codegen
