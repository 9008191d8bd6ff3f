// Refuses bad rows and bad options.

#include <fmt/format.h>

#include "host/budget/anomalies.hpp"
#include "host/budget/sample.hpp"
#include "host/core/error.hpp"

namespace sapwood {
namespace budget {
namespace {

/// The trainer checks the rows, and names the first at fault.
void fit_stump(const Problem& problem, const Dataset& data) {
  Parameters parameters = defaults(Kind::tree, problem.task());
  parameters.max_depth = 1;
  fit(data, parameters, fit_options(problem, 1));
}

}  // namespace

void check_rows(const Problem& problem) {
  const Dataset& data = problem.data;
  const SearchOptions& options = problem.options;
  fit_stump(problem, data);
  if (problem.description.features.size() != data.features.columns ||
      problem.description.classes.size() != data.n_classes) {
    throw Error("the description does not name each of the data's features and classes");
  }
  if (!options.groups.empty() && options.groups.size() != data.features.rows) {
    throw Error(fmt::format("there are {} group numbers for {} rows", options.groups.size(), data.features.rows));
  }
  if (options.alarms) {
    const bool is_separate =
        problem.windows != nullptr ? problem.windows->folds.empty() : options.validation != nullptr;
    const Dataset rows = !is_separate                 ? data
                         : problem.windows != nullptr ? problem.windows->all.held_out.dataset()
                                                      : *options.validation;
    check_normal_rows(
        count_normal_rows(rows, problem.normal()), options.alarms->rate,
        fmt::format("normal {}{}", is_separate ? "validation " : "", problem.windows != nullptr ? "windows" : "rows"));
  }
  if (options.validation == nullptr) return;
  Dataset held_out = *options.validation;
  if (held_out.features.columns != data.features.columns || held_out.n_classes != data.n_classes ||
      held_out.targets.columns != data.targets.columns) {
    throw Error("the validation rows do not have the training rows' features and targets");
  }
  // Any features can be predicted from, so only the targets and the weights are checked.
  const float nothing = 0;
  held_out.features = {&nothing, Element::float32, held_out.features.rows, 1, 0, 0};
  held_out.categorical = nullptr;
  try {
    fit_stump(problem, held_out);
  } catch (const Error& error) {
    throw Error(fmt::format("the validation rows: {}", error.what()));
  }
}

std::vector<Kind> allowed_kinds(const SearchOptions& options, std::optional<Task> task) {
  if (options.kind) {
    check_settings(*options.kind, task, options.settings);
    return {*options.kind};
  }
  std::vector<Kind> kinds;
  std::optional<Error> reason;
  for (const Kind kind : {Kind::boost, Kind::adaboost, Kind::extra_trees, Kind::forest, Kind::tree}) {
    try {
      check_settings(kind, task, options.settings);
      kinds.push_back(kind);
    } catch (const Error& error) {
      // A value of the wrong form is a better reason than that its setting does not apply.
      if (!reason || reason->code() == ErrorCode::not_applicable) reason = error;
    }
  }
  if (kinds.empty() && reason)
    throw Error(fmt::format("no kind of model takes these options: {}", reason->what()), reason->code());
  return kinds;
}

}  // namespace budget

std::optional<Task> check_search(const Budget& budget, const SearchOptions& options) {
  if (budget.flash_bytes == 0) throw Error("the flash budget must be at least one byte");
  if (budget.input == Element::float64) throw Error("a predictor's input type cannot be double");
  if (budget.layout == Layout::vector) throw Error("a flash budget is for the table or the if-else layout");
  if (budget.max_instructions != 0 && !budget.cpu.bare_metal) {
    throw Error(fmt::format("instructions are counted on microcontrollers only, not on {}", name_of(budget.cpu)));
  }
  if (budget.flash_bytes > budget.cpu.most_flash_bytes) {
    throw Error(fmt::format("{} has at most {} bytes of flash", name_of(budget.cpu), budget.cpu.most_flash_bytes));
  }
  if (budget.max_instructions != 0 && budget.layout == Layout::if_else) {
    throw Error("the most instructions of a prediction are known for the table layout only");
  }
  if (options.kind == Kind::embedding) {
    throw Error(fmt::format("{} has no target by which to choose a model for a budget", name_of(*options.kind)));
  }
  if (options.validation != nullptr && !options.groups.empty()) {
    throw Error("groups say which rows to hold out, and with separate validation rows none are; give one or the other");
  }
  if (options.alarms) check_alarms(*options.alarms, options.kind, options.settings);
  if (options.kind == Kind::isolation) {
    budget::check_anomaly_search(options);
    return Task::none;
  }
  for (const Kind kind : budget::allowed_kinds(options, std::nullopt)) {
    if (const std::optional<Task> task = implied_task(kind, options.settings)) {
      return traits_of(metric_for(*task, options.metric)).task;
    }
  }
  return std::nullopt;
}

}  // namespace sapwood
