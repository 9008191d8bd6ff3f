#include "host/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/settings/values.hpp"
#include "sapwood/train/parameters/ranges.hpp"

namespace sapwood {
namespace {

// The models that a parameter applies to, as the list of parameters names them.
bool every_model(Kind /*kind*/, Task /*task*/) { return true; }
bool single_trees(Kind kind, Task /*task*/) { return kind == Kind::tree; }
bool ensembles(Kind kind, Task /*task*/) { return kind != Kind::tree; }
bool forests(Kind kind, Task /*task*/) { return traits_of(kind).is_forest; }
bool supervised(Kind kind, Task /*task*/) { return traits_of(kind).takes_target; }
bool supervised_forests(Kind kind, Task task) { return supervised(kind, task) && forests(kind, task); }
bool classifiers(Kind /*kind*/, Task task) { return task == Task::classify; }
bool averaged(Kind kind, Task /*task*/) { return traits_of(kind).averages; }
bool voters(Kind kind, Task task) { return averaged(kind, task) && task == Task::classify; }
bool isolation(Kind kind, Task /*task*/) { return kind == Kind::isolation; }
bool grown(Kind kind, Task task) { return !isolation(kind, task); }
bool sampled(Kind kind, Task task) { return supervised_forests(kind, task) || isolation(kind, task); }
bool staged(Kind kind, Task /*task*/) { return traits_of(kind).has_stages; }
bool boosted(Kind kind, Task /*task*/) { return kind == Kind::boost; }
bool constrained(Kind kind, Task task) { return averaged(kind, task) || boosted(kind, task); }
bool with_feature_draws(Kind kind, Task task) { return supervised(kind, task) || isolation(kind, task); }
bool with_loss(Kind kind, Task task) { return boosted(kind, task) || (staged(kind, task) && task == Task::regress); }
bool boosted_classifiers(Kind kind, Task task) { return boosted(kind, task) && task == Task::classify; }
bool boosted_regressors(Kind kind, Task task) { return boosted(kind, task) && task == Task::regress; }
bool with_leaf_values(Kind kind, Task /*task*/) { return kind != Kind::embedding; }

template <auto Member>
using TypeOf = std::remove_cvref_t<decltype(Parameters().*Member)>;

/// With `Optional`, the words "none" and "auto" stand for the default.
template <auto Member, bool Optional>
void read_field(const SettingValue& value, const Description* names, OwnedParameters& into) {
  if constexpr (std::is_same_v<TypeOf<Member>, ClassWeight>) {
    values::read_class_weight(value, names, into);
  } else if constexpr (std::is_same_v<TypeOf<Member>, Parameters::Directions>) {
    values::read_monotonic_cst(value, names, into);
  } else if (Optional && (values::is_none(value) || value == SettingValue("auto"))) {
    into.*Member = Parameters().*Member;
  } else {
    values::assign(value, into.*Member);
  }
}

template <auto Member, bool Optional>
std::string write_field(const Parameters& from, const Description& names) {
  if constexpr (std::is_same_v<TypeOf<Member>, ClassWeight>) {
    return values::write_class_weight(from, names);
  } else if constexpr (std::is_same_v<TypeOf<Member>, Parameters::Directions>) {
    return values::write_monotonic_cst(from, names);
  } else if constexpr (Optional) {
    return from.*Member == Parameters().*Member ? "none" : values::write(from.*Member);
  } else {
    return values::write(from.*Member);
  }
}

constexpr bool is_optional(const char* form) {
  return form != nullptr && (std::string_view(form).ends_with("|none") || std::string_view(form).ends_with("|auto"));
}

#define SAPWOOD_SETTING(type, name, initial, valid, code, applies, form, help) \
  {#name,                                                                      \
   form,                                                                       \
   help,                                                                       \
   applies,                                                                    \
   read_field<&Parameters::name, is_optional(form)>,                           \
   write_field<&Parameters::name, is_optional(form)>},
constexpr Setting table[] = {SAPWOOD_PARAMETERS(SAPWOOD_SETTING)};
#undef SAPWOOD_SETTING

bool applies_to_kind(const Setting& setting, Kind kind) {
  if (!traits_of(kind).takes_target) return setting.applies(kind, Task::none);
  return setting.applies(kind, Task::classify) || setting.applies(kind, Task::regress);
}

const Setting& applicable(const std::string& name, Kind kind, std::optional<Task> task) {
  const auto* setting = std::ranges::find(table, name, &Setting::name);
  if (setting == std::end(table)) throw Error(fmt::format("there is no parameter named '{}'", name));
  if (!applies_to_kind(*setting, kind)) {
    std::string others;
    for (const KindTraits& other : kind_traits) {
      if (applies_to_kind(*setting, other.kind)) others += fmt::format("{}{}", others.empty() ? "" : ", ", other.name);
    }
    throw Error(fmt::format("{} does not apply to the model kind {}, only to: {}", name, name_of(kind), others),
                ErrorCode::not_applicable);
  }
  if (task && !setting->applies(kind, *task)) {
    throw Error(fmt::format("{} does not apply to {} when its task is to {}", name, name_of(kind), name_of(*task)),
                ErrorCode::not_applicable);
  }
  return *setting;
}

OwnedParameters read_all(Kind kind, std::optional<Task> task, const GivenSettings& settings, const Description* names) {
  OwnedParameters parameters{defaults(kind, task.value_or(Task::classify))};
  for (const auto& [name, value] : settings) {
    const Setting& setting = applicable(name, kind, task);
    try {
      setting.read(value, names, parameters);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name, error.what()));
    }
  }
  return parameters;
}

}  // namespace

std::span<const Setting> all_settings() { return table; }

std::optional<Task> implied_task(Kind kind, const GivenSettings& settings) {
  if (!traits_of(kind).takes_target) return Task::none;
  const Parameters parameters = read_all(kind, std::nullopt, settings, nullptr);
  if (settings.contains("loss")) {
    return kind == Kind::boost && traits_of(parameters.loss).is_for_classes() ? Task::classify : Task::regress;
  }
  // Boosting grows regression trees for either task.
  if (!settings.contains("criterion") || kind == Kind::boost) return std::nullopt;
  return traits_of(parameters.criterion).basis == Basis::class_weights ? Task::classify : Task::regress;
}

void check_settings(Kind kind, std::optional<Task> task, const GivenSettings& settings) {
  read_all(kind, task, settings, nullptr);
}

OwnedParameters make_parameters(Kind kind, Task task, const GivenSettings& settings, const Description& names) {
  return read_all(kind, traits_of(kind).takes_target ? task : Task::none, settings, &names);
}

Settings settings_of(const Parameters& parameters, const Description& names) {
  Settings settings;
  for (const Setting& setting : table) {
    if (setting.applies(parameters.kind, parameters.task)) settings[setting.name] = setting.write(parameters, names);
  }
  // These are left out unless they are used, so that a model which does without them has the same file in every
  // release.
  if (parameters.kind == Kind::boost && parameters.monotonic_cst == nullptr) settings.erase("monotonic_cst");
  if (parameters.kind == Kind::isolation && !parameters.bootstrap) settings.erase("bootstrap");
  if (parameters.kind == Kind::isolation && detail::is_all(parameters.max_features)) settings.erase("max_features");
  return settings;
}

}  // namespace sapwood
