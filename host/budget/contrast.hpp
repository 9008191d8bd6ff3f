// Normal rows beside made-up anomalies, so that a classifier can learn where normal rows lie.
#pragma once

#include <span>
#include <vector>

#include "host/model/description.hpp"
#include "sapwood/data.hpp"

namespace sapwood::budget {

/// The least and the greatest value that an input of this type can have.
std::pair<double, double> range_of_type(Element input);

class Contrast {
 public:
  /// Of `features`, which may be empty, only the categories matter. Made-up values are those that `input` can hold.
  /// `groups` may be empty.
  Contrast(const Dataset& normal, std::span<const FeatureDescription> features, std::span<const std::uint32_t> groups,
           Element input, std::uint64_t seed);

  /// The normal rows, as class 0, and then the anomalies, as class 1.
  [[nodiscard]] Dataset dataset() const;

  /// Column after column.
  std::vector<float> values;
  std::vector<double> labels;
  /// Empty if the normal rows have none.
  std::vector<double> weights;
  /// An anomaly is in the group of the row that it was made from, so that the two are held out together.
  std::vector<std::uint32_t> row_groups;

 private:
  const std::uint8_t* categorical_;
};

}  // namespace sapwood::budget
