#include "cli/options/model_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/options/values.hpp"

namespace sapwood::cli {
namespace {

constexpr Choice<Task> chosen_tasks[] = {{Task::classify, "classify"}, {Task::regress, "regress"}};

std::string help_for(const Setting& setting) {
  const std::string_view name = setting.name;
  if (name != "criterion" && name != "loss") return setting.help;
  return fmt::format("{}: {}", setting.help, name == "loss" ? names_in(loss_traits) : names_in(criterion_traits));
}

}  // namespace

void ModelOptions::declare(Syntax& syntax) {
  syntax.heading("The model (parameters have scikit-learn's meanings and defaults)");
  syntax.option("--model", "KIND", names_in(kind_traits) + " (forest)",
                [this](const std::string& text) { kind = kind_named(text); });
  syntax.option("--task", "classify|regress", "Found from the loss, the criterion or the target, where that is clear",
                [this](const std::string& text) { task = choose_exactly(text, chosen_tasks).value; });
  for (const Setting& setting : all_settings()) {
    std::string name = setting.name;
    std::ranges::replace(name, '_', '-');
    if (setting.form == nullptr) {
      syntax.toggle(name, setting.help, "Turn that off",
                    [this, &setting](bool on) { settings[setting.name] = on ? "true" : "false"; });
      continue;
    }
    const bool is_list = std::string_view(setting.form).ends_with(",...");
    const auto take = [this, &setting](const std::string& text) {
      std::string& value = settings[setting.name];
      value += (value.empty() ? "" : ",") + text;
    };
    syntax.option("--" + name, setting.form, help_for(setting), take,
                  is_list ? Syntax::Times::repeated : Syntax::Times::optional);
  }
}

std::optional<Task> ModelOptions::checked_task() const {
  return as_usage([&] {
    if (task && task != Task::none && !traits_of(chosen_kind()).takes_target) {
      throw Error(fmt::format("--task does not apply to the model kind {}", name_of(chosen_kind())));
    }
    const std::optional<Task> result = task ? task : implied_task(chosen_kind(), settings);
    check_settings(chosen_kind(), result, settings);
    return result;
  });
}

OwnedParameters ModelOptions::parameters(Task final_task, const Description& names) const {
  return as_usage([&] { return make_parameters(chosen_kind(), final_task, settings, names); });
}

Plan checked_plan(const Shape& shape, const Parameters& parameters) {
  const Plan result = plan(shape, parameters);
  switch (result.status.code) {
    case Code::ok: return result;
    case Code::no_rows:
    case Code::no_features:
    case Code::no_targets:
    case Code::bad_element_type:
    case Code::shape_mismatch:
    case Code::too_large: throw Error(explain(result));
    default: throw UsageError(explain(result));
  }
}

}  // namespace sapwood::cli
