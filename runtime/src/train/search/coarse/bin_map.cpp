// Chooses a column's coarse bins. No choice changes a cut, but the more evenly rows spread, the fewer are sorted.
#include "base/float_order.hpp"
#include "sapwood/train/search/coarse/key_column.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

void spread_over_keys(BinMap& map, u32 first, u32 last) {
  map.scale = BinMap::Scale::keys;
  map.first_key = first;
  const u32 pairs_of_keys = (last - first) / 2 + 1;
  map.density = static_cast<float>(map.inner) / static_cast<float>(pairs_of_keys);
}

/// The keys of a sample that are above the column's least. Sparse columns have that one in most rows.
struct Sample {
  Sample(const u32* keys, u32 size, u32 low) {
    for (u32 i = 0; i < size; ++i) {
      const bool counts = keys[i] > low;
      least = minimum(least, counts ? keys[i] : UINT32_MAX);
      greatest = maximum(greatest, keys[i]);
      key_sum += counts ? keys[i] : 0;
      value_sum += float_of(counts ? keys[i] : sign_bit);
      count += counts ? 1 : 0;
    }
  }

  /// Whether the mean is nearer the middle among the floats than among their keys.
  [[nodiscard]] bool is_linear() const {
    if (least <= sign_bit && greatest >= sign_bit) return true;
    const auto size = static_cast<float>(count);
    const float among_keys = static_cast<float>(static_cast<i64>(key_sum - u64{least} * count)) / size /
                             static_cast<float>(greatest - least);
    const float among_values = (value_sum / size - float_of(least)) / (float_of(greatest) - float_of(least));
    return __builtin_fabsf(among_values - 0.5F) <= __builtin_fabsf(among_keys - 0.5F);
  }

  u32 least = UINT32_MAX;
  u32 greatest = 0;
  u32 count = 0;
  u64 key_sum = 0;
  float value_sum = 0;
};

/// A bin for each number in a range three times as wide as the sample's. Returns false if those are too many.
bool spread_over_whole_numbers(BinMap& map, const Sample& sample, u32 most_inner) {
  const float span = float_of(sample.greatest) - float_of(sample.least);
  const float margin = span + 8;
  if (span + 2 * margin > static_cast<float>(most_inner)) return false;
  map.scale = BinMap::Scale::values;
  map.inner = static_cast<u32>(span + 2 * margin);
  map.first_value = float_of(sample.least) - margin - 0.5F;
  map.density = 1;
  map.is_fine = true;
  return true;
}

}  // namespace

BinMap map_each_key(const KeySurvey& survey) {
  BinMap map;
  map.low = survey.least;
  map.high = survey.greatest;
  map.inner = survey.greatest - survey.least;
  return map;
}

BinMap map_steps(const KeySurvey& survey) {
  const float least = float_of(survey.least);
  BinMap map;
  map.scale = BinMap::Scale::values;
  map.low = survey.least;
  map.inner = survey.steps;
  map.density = static_cast<float>(survey.steps) / (float_of(survey.greatest) - least);
  map.first_value = least + 0.5F / map.density;
  return map;
}

BinMap map_codes(u32 shift, u32 inner) {
  BinMap map;
  map.scale = BinMap::Scale::keys;
  map.inner = inner;
  map.high = inner << shift;
  map.first_key = 1;
  map.density = 2 / static_cast<float>(1U << shift);
  return map;
}

BinMap map_range(u32 low, u32 high, u32 inner) {
  BinMap map;
  map.low = low;
  map.high = high;
  map.inner = inner;
  spread_over_keys(map, low, high);
  return map;
}

BinMap map_sample(const KeyColumn& column, const u32* keys, u32 count, u32 inner, u32 most_inner) {
  const KeySurvey& survey = column.survey;
  BinMap map = map_range(survey.least, survey.greatest, inner);
  const Sample sample(keys, count, survey.least);
  if (sample.count != 0 && survey.has_no_fractions && spread_over_whole_numbers(map, sample, most_inner)) return map;
  if (sample.least >= sample.greatest) return map;

  // The node's rows beyond the sample would otherwise crowd the two outer bins.
  const u32 margin = (sample.greatest - sample.least) / 4;
  spread_over_keys(map, sample.least - minimum(margin, sample.least - survey.least),
                   sample.greatest + minimum(margin, survey.greatest - sample.greatest));
  if (column.alone.is_whole || !sample.is_linear()) return map;

  const float value_margin = (float_of(sample.greatest) - float_of(sample.least)) / 4;
  const float first = maximum(float_of(sample.least) - value_margin, float_of(survey.least));
  const float span = minimum(float_of(sample.greatest) + value_margin, float_of(survey.greatest)) - first;
  if (!(span > 0x1p-100F && span < 0x1p100F)) return map;
  map.scale = BinMap::Scale::values;
  map.first_value = first;
  map.density = static_cast<float>(inner) / span;
  return map;
}

u32 bin_of(const BinMap& map, u32 key) {
  if (key <= map.low) return key == missing_key ? 0 : 1;
  if (key > map.high) return map.bins() - 1;
  if (map.scale == BinMap::Scale::each_key) return key - map.low + 1;
  const float distance = map.scale == BinMap::Scale::values
                             ? float_of(key) - map.first_value
                             : static_cast<float>(static_cast<i32>((maximum(key, map.first_key) - map.first_key) / 2));
  // Keys beyond infinity's stand for NaN, which this order of comparisons sends to the last inner bin.
  const float place = distance * map.density;
  const auto last = static_cast<float>(map.inner - 1);
  return BinMap::first_inner + static_cast<u32>(place < last ? maximum(place, 0.0F) : last);
}

void bins_of(const Kernels& kernels, const BinMap& map, const u32* keys, u32 count, u32* bins) {
  if (map.scale == BinMap::Scale::each_key) {
    const u32 before = map.low - 1;
    for (u32 i = 0; i < count; ++i) bins[i] = keys[i] - before;
  } else if (kernels.map_keys != nullptr) {
    kernels.map_keys(map, keys, count, bins);
  } else {
    for (u32 i = 0; i < count; ++i) bins[i] = bin_of(map, keys[i]);
  }
}

u32 last_key_of(const BinMap& map, u32 bin) {
  if (bin == map.bins() - 1) return UINT32_MAX;
  if (bin == 1 || map.scale == BinMap::Scale::each_key) return map.low + bin - 1;
  u32 key = map.low;
  for (u32 size = map.high - map.low + 1; size > 1; size -= size / 2) {
    key += bin_of(map, key + size / 2) <= bin ? size / 2 : 0;
  }
  return key;
}

}  // namespace sapwood::detail
