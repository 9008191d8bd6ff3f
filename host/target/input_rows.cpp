#include "host/target/input_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "host/core/error.hpp"
#include "host/model/editable_tree.hpp"

namespace sapwood {
namespace {

template <class Input>
Input whole_number(double value, bool used, std::uint32_t row, const FeatureDescription& feature) {
  using Limits = std::numeric_limits<Input>;
  if (value >= Limits::min() && value <= Limits::max() && value == std::floor(value)) return static_cast<Input>(value);
  if (!used) return 0;
  const std::string shown = std::isnan(value) ? "a missing value" : fmt::format("{:.9g}", value);
  throw Error(fmt::format("data row {}, column '{}': the input type {}int{} cannot hold {}; use a type that can",
                          row + 1, feature.name, Limits::is_signed ? "" : "u", 8 * sizeof(Input), shown));
}

template <class Input>
InputRows convert(const Model& model, const Description& description, const Matrix& features) {
  const std::vector<bool> used = used_features(model);
  const std::size_t row_bytes = sizeof(Input) * features.columns;
  InputRows rows{std::string(row_bytes * features.rows, '\0'), row_bytes};
  char* cell = rows.bytes.data();
  for (std::uint32_t row = 0; row < features.rows; ++row) {
    for (std::uint32_t column = 0; column < features.columns; ++column, cell += sizeof(Input)) {
      Input value;
      if constexpr (std::is_integral_v<Input>) {
        auto number = features.at<double>(row, column);
        // The largest int32 values are all 2^31 as a float32, and the predictor treats them alike.
        if (std::is_same_v<Input, std::int32_t> && features.element == Element::float32 && number == 0x1p31) {
          number = INT32_MAX;
        }
        value = whole_number<Input>(number, used[column], row, description.features[column]);
      } else {
        value = features.at<Input>(row, column);
      }
      std::memcpy(cell, &value, sizeof value);
    }
  }
  return rows;
}

}  // namespace

InputRows input_rows(const Model& model, const Description& description, Element input, const Matrix& features) {
  if (features.columns != model.n_features() || description.features.size() != model.n_features()) {
    throw Error(fmt::format("the model has {} features, but the data has {} and the description {}", model.n_features(),
                            features.columns, description.features.size()));
  }
  return Matrix{.element = input}.visit(
      [&]<class Input>(const Input* /*type*/) { return convert<Input>(model, description, features); });
}

}  // namespace sapwood
