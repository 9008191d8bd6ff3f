// The random splitter's threshold, which both splitters must draw alike.
#pragma once

#include "base/float_order.hpp"
#include "sapwood/base/random.hpp"
#include "sapwood/train/data/node.hpp"

namespace sapwood::detail {

inline Random draws_for(const Node& node, u32 feature) {
  return Random(derive(derive(node.path, Use::thresholds), feature));
}

/// At least `least`, and below `greatest` unless the two are equal. `unit` is from [0, 1).
inline float threshold_at(double unit, float least, float greatest) {
  const float threshold = round_down(least + (static_cast<double>(greatest) - least) * unit);
  return threshold >= greatest ? least : threshold;
}

inline float draw_threshold(Random& random, float least, float greatest) {
  return threshold_at(random.unit(), least, greatest);
}

/// The greatest key from `low` on, and short of `high`, whose value is at most `threshold`.
template <class ValueOf>
u32 key_at_most(u32 low, u32 high, float threshold, const ValueOf& value_of) {
  for (u32 size = high - low; size > 1; size -= size / 2) low += value_of(low + size / 2) <= threshold ? size / 2 : 0;
  return low;
}

}  // namespace sapwood::detail
