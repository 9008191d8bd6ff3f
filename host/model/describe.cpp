#include "host/model/describe.hpp"

#include <algorithm>
#include <cmath>

namespace sapwood {
namespace {

template <class T>
FeatureRange range_of(const T* values, std::size_t count, std::size_t stride) {
  FeatureRange range{INFINITY, -INFINITY, true, false};
  for (std::size_t i = 0; i < count; ++i) {
    const auto x = static_cast<float>(values[i * stride]);
    if (std::isnan(x)) {
      range.has_missing = true;
      continue;
    }
    range.least = std::min(range.least, x);
    range.greatest = std::max(range.greatest, x);
    if (range.whole_numbers && std::abs(x) < 0x1p23F)
      range.whole_numbers = static_cast<float>(static_cast<int>(x)) == x;
  }
  if (range.least > range.greatest) range.least = range.greatest = 0;
  // Adding 0 turns -0.0 into 0.0, so that the order of the rows does not show.
  range.least += 0.0F;
  range.greatest += 0.0F;
  return range;
}

}  // namespace

void measure_ranges(Description& description, const Matrix& features) {
  for (std::uint32_t f = 0; f < features.columns; ++f) {
    description.features.at(f).range = features.visit([&](const auto* values) {
      return range_of(values + f * features.column_stride, features.rows, features.row_stride);
    });
  }
}

void widen_ranges(Description& description, const Description& other) {
  for (std::size_t f = 0; f < description.features.size(); ++f) {
    auto& range = description.features[f].range;
    const auto& more = other.features.at(f).range;
    if (range && more) {
      range = {std::min(range->least, more->least), std::max(range->greatest, more->greatest),
               range->whole_numbers && more->whole_numbers, range->has_missing || more->has_missing};
    } else {
      range.reset();
    }
  }
}

}  // namespace sapwood
