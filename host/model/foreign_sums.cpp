// A boosted model's leaves say little of its targets' range, but its own sums do.
#include "host/model/foreign_sums.hpp"

#include <cmath>
#include <vector>

#include "model/summation.hpp"
#include "sapwood/base/random.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

constexpr std::uint64_t n_drawn_rows = 256;

/// For each feature, values that between them go to both sides of its splits.
using FeatureValues = std::vector<std::vector<float>>;

FeatureValues values_at_splits(const Model& model) {
  FeatureValues values(model.n_features());
  for (const Tree tree : model.trees()) {
    for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
      const format::Split& split = tree.splits()[at];
      std::vector<float>& own = values[split.feature()];
      if (split.has(format::Split::categorical)) {
        own.push_back(static_cast<float>(own.size() % format::max_categories));
      } else {
        own.push_back(bit_cast<float>(split.threshold));
        own.push_back(std::nextafter(own.back(), INFINITY));
      }
    }
  }
  return values;
}

struct DrawnRow {
  const FeatureValues& values;
  std::uint64_t number;

  float operator[](std::uint32_t feature) const {
    return values[feature][detail::derive(number, feature) % values[feature].size()];
  }
};

/// It may be narrower than the targets' range, which errs towards compensation.
detail::ValueRange range_of_sums(const Model& model) {
  const FeatureValues values = values_at_splits(model);
  detail::ValueRange range;
  range.grid = detail::leaf_range(model, 0).grid;
  for (std::uint64_t number = 0; number < n_drawn_rows; ++number) {
    std::int64_t scratch = 0;
    range.include(predict_row(model, &scratch, DrawnRow{values, number}).value_sum());
  }
  return range;
}

}  // namespace

bool foreign_sum_needs_compensation(const Model& model) {
  return model.header().kind == Kind::boost && model.header().task == Task::regress &&
         detail::boosting_needs_compensation(model.n_trees(), range_of_sums(model));
}

}  // namespace sapwood
