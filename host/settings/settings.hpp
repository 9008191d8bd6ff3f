// Training parameters under scikit-learn's names: the one table of them, and of the kinds that they apply to.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "host/model/description.hpp"
#include "host/model/kinds.hpp"
#include "sapwood/parameters.hpp"

namespace sapwood {

struct Plan;

/// Parameters that own the arrays that they point to. Copies share them.
struct OwnedParameters : Parameters {
  std::shared_ptr<const std::vector<std::int8_t>> monotonic_storage{};
  std::shared_ptr<const std::vector<double>> class_weight_storage{};
};

/// Any setting takes text, as the command gives it. A program may give a flag or a number as it is, and class weights
/// or monotonic directions as a list by position.
using SettingValue = std::variant<bool, std::uint64_t, double, std::string, std::vector<double>>;

struct GivenSettings : std::map<std::string, SettingValue> {
  using map::map;
  GivenSettings(const Settings& texts) : map(texts.begin(), texts.end()) {}
};

struct Setting {
  const char* name;
  /// What the value looks like, for help texts. Null for a switch, whose value is "true" or "false".
  const char* form;
  const char* help;
  bool (*applies)(Kind kind, Task task);
  /// Throws Error with what was expected. Features and classes are looked up in the Description, if there is one.
  void (*read)(const SettingValue& value, const Description* names, OwnedParameters& into);
  /// Text that `read` turns back into the same value.
  std::string (*write)(const Parameters& from, const Description& names);
};

std::span<const Setting> all_settings();

/// The task that the loss or the criterion belongs to.
std::optional<Task> implied_task(Kind kind, const GivenSettings& settings);
/// What can be checked before the data is known: throws Error for an unknown name, a value of the wrong form, or a
/// setting that does not apply. Ranges are for plan() to check.
void check_settings(Kind kind, std::optional<Task> task, const GivenSettings& settings);
/// The defaults, changed by `settings`. Throws as check_settings() does, and for unknown features and classes.
OwnedParameters make_parameters(Kind kind, Task task, const GivenSettings& settings, const Description& names);
/// Why plan() refused a shape and parameters.
std::string explain(const Plan& plan);
/// Every setting that applies.
Settings settings_of(const Parameters& parameters, const Description& names);

}  // namespace sapwood
