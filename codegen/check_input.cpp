// Compares each used feature's training range with the input type's.
#include "codegen/check_input.hpp"

#include <fmt/format.h>

#include "codegen/generate.hpp"
#include "codegen/lowered/lowered.hpp"
#include "host/core/error.hpp"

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

void check_input(const Model& model, const Description& description, Element input) {
  std::vector<bool> used(model.n_features());
  for (const Tree tree : model.trees()) {
    for (std::uint32_t at = 0; at < tree.n_splits(); ++at) used[tree.splits()[at].feature()] = true;
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) check_feature(description.features[i], input);
  }
}

}  // namespace sapwood::codegen

void sapwood::check_input_type(const Description& description, Element input) {
  for (const FeatureDescription& feature : description.features) codegen::check_feature(feature, input);
}
