// A node of two rows, as a third of all splits are. Every cut parts them alike, so the feature drawn first wins.
#include "sapwood/train/tiles/random/random_search.hpp"
#include "train/search/feature_draw.hpp"
#include "train/search/random_threshold.hpp"

namespace sapwood::detail {
namespace {

constexpr u32 no_feature = UINT32_MAX;

/// The first feature, in the node's order, for which `differs(feature)`.
template <class Differs>
u32 first_differing(u32* features, const Setup& setup, u64 path, const Differs& differs) {
  const u32 total = setup.shape.features;
  FeatureDraw draw(features, total, setup.extent.features_drawn == total ? total : 0, path);
  if (draw.takes_all()) {
    u64 first = UINT64_MAX;
    for (u32 feature = 0; feature < total; ++feature) {
      first = minimum(first, (u64{draw.order(feature)} << 32 | feature) | (static_cast<u64>(differs(feature)) - 1));
    }
    return static_cast<u32>(first);
  }
  while (draw.draw_another()) {
    if (differs(draw.feature(draw.size() - 1))) return draw.feature(draw.size() - 1);
  }
  return no_feature;
}

}  // namespace

/// Returns false where a category or a missing value calls for the full search.
bool RandomSearch::search_pair(u64 path) {
  float values[2] = {};
  const u32 feature = table_->visit([&](const auto* cells) {
    const auto* a = cells + rows_[0].place * table_->row_stride;
    const auto* b = cells + rows_[1].place * table_->row_stride;
    const std::size_t stride = table_->column_stride;
    const u32 first = first_differing(arrays_.features, setup_, path, [=](u32 f) {
      return static_cast<float>(a[f * stride]) != static_cast<float>(b[f * stride]);
    });
    if (first == no_feature) return first;
    values[0] = static_cast<float>(a[first * stride]);
    values[1] = static_cast<float>(b[first * stride]);
    return first;
  });
  if (feature == no_feature || minimum(rows_[0].weight, rows_[1].weight) < limits_.min_leaf_weight) return true;
  if (data_.is_categorical(feature) || __builtin_isunordered(values[0], values[1])) return false;

  const u32 lower = left_of_pair_ = values[1] < values[0] ? 1 : 0;
  left_rows_ = 1;
  left_weight_ = rows_[lower].weight;
  if (sums_->of_classes) {
    words(arrays_.record)[lower] = left_weight_;
    words(arrays_.record)[1 - lower] = 0;
  } else {
    output_sum(arrays_.record, 0) = i64{rows_[lower].target} * left_weight_;
  }
  Random random(derive(thresholds_key_, feature));
  best_.score = criterion_.score(*sums_, arrays_.record, left_weight_);
  best_.feature = feature;
  threshold_ = draw_threshold(random, values[lower], values[1 - lower]);
  best_.missing = Missing::right;
  best_.categorical = false;
  return true;
}

}  // namespace sapwood::detail
