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

/// The columns of the recordings that a window model was trained on. Each name but the channels' may be empty.
struct RecordingColumns {
  /// In the order of a sample's values.
  std::vector<std::string> channels;
  std::string recording{};
  std::string time{};
  std::string group{};
  /// Samples a second, or 0 if that is not known.
  double rate = 0;
  /// From one sample to the next in the time column's own unit, or 0.
  double time_step = 0;
  /// Unused columns that would otherwise be taken for the time or, in files with no header, for channels.
  std::vector<std::string> ignored{};
};

/// How a table is saved, as far as it may not show that itself.
struct TableForm {
  /// Unset: it has a header, and it is an error if no line looks like one.
  std::optional<bool> header{};
  /// Each is found from the table when 0. A space as the separator stands for any white space.
  char separator = 0;
  char decimal = 0;
  char thousands = 0;
  std::size_t skip_rows = 0;
  /// Empty for UTF-8, or for what a byte-order mark names.
  std::string encoding{};
  /// Further spellings of a missing value.
  std::vector<std::string> missing{};
  /// The rest is found by training, and is no option. By column: what stands around its numbers, like "#kg".
  std::map<std::string, std::string> units{};
  /// By column: its cell in the row that --units-row passed over, as messages quote it.
  std::map<std::string, std::string> units_row{};
  /// How many there were, in a table with no header.
  std::size_t columns = 0;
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
  /// Only for a model that takes windows. Its `features` are then those that it computes from a window.
  std::optional<RecordingColumns> recordings{};
  /// That of the table or the recordings that it was trained on.
  TableForm form{};

  [[nodiscard]] std::vector<std::string> feature_names() const {
    std::vector<std::string> names(features.size());
    std::ranges::transform(features, names.begin(), &FeatureDescription::name);
    return names;
  }
};

/// Training parameters as text, by name, such as {"max_features", "sqrt"}.
using Settings = std::map<std::string, std::string>;

}  // namespace sapwood
