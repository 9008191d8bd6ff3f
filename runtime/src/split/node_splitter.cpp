// What the splitters that work on keys share.
#include "split/node_splitter.hpp"

namespace sapwood::detail {

KeyRange KeyedSplitter::key_range(const CutScan& scan, u32 feature) const {
  const Node& node = *scan.search.node;
  u32* keys = scan.scratch.keys;
  // Less 1, the missing key wraps round to the top.
  u32 least_less_one = UINT32_MAX;
  u32 greatest_less_one = 0;
  u32 greatest = 0;
  for (u32 first = node.begin; first < node.end; first += scan.scratch.chunk) {
    const u32 count = lesser(scan.scratch.chunk, node.end - first);
    load_keys(feature, first, count, keys);
    for (u32 i = 0; i < count; ++i) {
      least_less_one = lesser(least_less_one, keys[i] - 1);
      greatest_less_one = greater(greatest_less_one, keys[i] - 1);
      greatest = greater(greatest, keys[i]);
    }
  }
  return {greatest == missing_key ? UINT32_MAX : least_less_one + 1, greatest, greatest_less_one == UINT32_MAX};
}

}  // namespace sapwood::detail
