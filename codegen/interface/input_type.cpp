#include "codegen/interface/input_type.hpp"

#include <fmt/format.h>

#include <limits>

#include "host/core/error.hpp"
#include "host/model/editable_tree.hpp"

namespace sapwood::codegen {
namespace {

/// Why the type cannot hold the feature, or nothing.
std::string obstacle(const FeatureDescription& feature, InputRange type) {
  if (static_cast<double>(feature.categories.size()) > type.greatest + 1) {
    return fmt::format("it has {} categories; use a wider input type", feature.categories.size());
  }
  if (!feature.range) return "";
  const FeatureRange& range = *feature.range;
  if (range.has_missing) return "it has missing values; use the input type float";
  if (!range.whole_numbers) return "it has fractions; use the input type float, or train on whole numbers";
  if (range.least >= static_cast<float>(type.least) && range.greatest <= static_cast<float>(type.greatest)) return "";
  return fmt::format("its values run from {} to {}; use a wider input type", range.least, range.greatest);
}

void check_feature(const FeatureDescription& feature, Element input) {
  if (input == Element::float32) return;
  if (const std::string reason = obstacle(feature, range_of(input)); !reason.empty()) {
    throw Error(fmt::format("the input type {} cannot hold column '{}': {}", name_of(input), feature.name, reason));
  }
}

}  // namespace

std::string input_type(Element input) { return name_of(input) + std::string(input == Element::float32 ? "" : "_t"); }

InputRange range_of(Element input) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (input) {
    case Element::uint8: return {0, UINT8_MAX};
    case Element::int8: return {INT8_MIN, INT8_MAX};
    case Element::uint16: return {0, UINT16_MAX};
    case Element::int16: return {INT16_MIN, INT16_MAX};
    case Element::int32: return {INT32_MIN, INT32_MAX};
    case Element::float32: return {-infinity, infinity};
    case Element::float64: break;
  }
  throw Error("a predictor cannot take doubles, since models compare features as float32; use the input type float");
}

void check_input(const Model& model, const Description& description, Element input) {
  const std::vector<bool> used = used_features(model);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) check_feature(description.features[i], input);
  }
}

}  // namespace sapwood::codegen

void sapwood::check_input_type(const Description& description, Element input) {
  for (const FeatureDescription& feature : description.features) codegen::check_feature(feature, input);
}
