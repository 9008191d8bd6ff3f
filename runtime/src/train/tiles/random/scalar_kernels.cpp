// The scalar forms of the random splitter's kernels. They leave the scores to the criterion.
#include "sapwood/train/tiles/random/random_search.hpp"
#include "train/search/random_threshold.hpp"

namespace sapwood::detail {
namespace {

constexpr std::size_t lanes = 8;

void widen_ranges(const RandomChunk& chunk, RandomGroup& group) {
  for (std::size_t lane = 0; lane < chunk.features; ++lane) {
    float least = chunk.is_first ? __builtin_inff() : group.least[lane];
    float greatest = chunk.is_first ? -__builtin_inff() : group.greatest[lane];
    float missing = chunk.is_first ? 0 : group.missing[lane];
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const float x = chunk.values[i * lanes + lane];
      least = minimum(least, x);
      greatest = maximum(greatest, x);
      if (chunk.may_be_missing) missing += x * 0;
    }
    group.least[lane] = least;
    group.greatest[lane] = greatest;
    group.missing[lane] = missing;
  }
}

void place_thresholds(RandomGroup& group) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const float least = group.least[lane];
    const float greatest = group.greatest[lane];
    group.threshold[lane] = least < greatest ? threshold_at(group.unit[lane], least, greatest) : -__builtin_inff();
  }
}

template <bool OfClasses>
void add_left(const RandomChunk& chunk, const RandomGroup& group, RandomSums& left) {
  for (std::size_t lane = 0; lane < chunk.features; ++lane) {
    const float threshold = group.threshold[lane];
    const bool missing_left = chunk.may_be_missing && group.missing_left[lane] != 0;
    u32 rows = chunk.is_first ? 0 : left.rows[lane];
    u32 weight = chunk.is_first ? 0 : left.weight[lane];
    i64 sum = 0;
    for (std::size_t i = 0; i < chunk.count; ++i) {
      const RandomRow row = chunk.rows[i];
      const float x = chunk.values[i * lanes + lane];
      const u32 is_left = (missing_left ? !(x > threshold) : x <= threshold) ? 1 : 0;
      const u32 on_left = row.weight & (0 - is_left);
      rows += is_left;
      weight += on_left;
      if (!OfClasses) sum += i64{row.target} * on_left;
      if (OfClasses) left.running[static_cast<u32>(row.target) * lanes + lane] = weight;
    }
    left.rows[lane] = rows;
    left.weight[lane] = weight;
    if (OfClasses) continue;
    left.upper[lane] = (chunk.is_first ? 0 : left.upper[lane]) + static_cast<double>(sum >> 16);
    left.lower[lane] = (chunk.is_first ? 0 : left.lower[lane]) + static_cast<double>(sum & 0xFFFF);
  }
}

}  // namespace

const RandomKernels scalar_random_kernels{lanes,           nullptr,       nullptr, widen_ranges, place_thresholds,
                                          add_left<false>, add_left<true>};

}  // namespace sapwood::detail
