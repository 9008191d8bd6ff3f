// What people call a model's inputs and answers, and what its training data looked like. No prediction depends on it.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sapwood {

/// A feature's values in the training data, as float32.
struct FeatureRange {
  float least = 0;
  float greatest = 0;
  bool whole_numbers = false;
  bool has_missing = false;

  bool operator==(const FeatureRange&) const = default;
};

struct FeatureDescription {
  std::string name;
  /// Empty for a numeric feature. Otherwise the model's input is an index into these names, which are in byte order.
  std::vector<std::string> categories;
  /// Absent for a model that came from a device.
  std::optional<FeatureRange> range;
};

/// All text is UTF-8.
struct Description {
  /// One for each of the model's features.
  std::vector<FeatureDescription> features;
  /// The target columns' names: one for a classifier, one for each regression output, otherwise none.
  std::vector<std::string> targets;
  /// A classifier's labels, by class number, as they were in the training file.
  std::vector<std::string> classes;
  /// Whether the labels were text although they all read as numbers or truths, as "1" and "2" from Python do.
  bool classes_are_text = false;

  [[nodiscard]] std::vector<std::string> feature_names() const {
    std::vector<std::string> names(features.size());
    std::ranges::transform(features, names.begin(), &FeatureDescription::name);
    return names;
  }
};

/// Training parameters as text, by name, such as {"max_features", "sqrt"}.
using Settings = std::map<std::string, std::string>;

}  // namespace sapwood
