#include "host/budget/anomalies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/budget/contrast.hpp"
#include "host/core/error.hpp"
#include "host/model/outlier_limit.hpp"

namespace sapwood::budget {
namespace {

constexpr double usual_rate = 0.01;

OwnedParameters given_parameters(const SearchOptions& options, const Description& description) {
  return make_parameters(Kind::isolation, Task::none, options.settings, description);
}

/// The search for a classifier. `held_out` are the normal rows that can be held out, which are called `what`.
SearchOptions contrast_options(SearchOptions options, const Parameters& given, const Dataset& held_out,
                               const char* what) {
  const std::uint32_t rows = count_normal_rows(held_out, 0);
  const double rate = options.alarms             ? options.alarms->rate
                      : given.contamination != 0 ? given.contamination
                                                 : std::clamp(1.0 / std::max(rows, 1U), usual_rate, 0.1);
  check_normal_rows(rows, rate, what);
  options.alarms = {"normal", rate};
  options.kind = Kind::boost;
  options.settings.erase("contamination");
  options.settings["class_weight"] = std::string("balanced");
  return options;
}

BudgetedFit solve_contrast(const Dataset& contrast, const Description& description, const Budget& budget,
                           const SearchOptions& options, const WindowProblem* windows) {
  Description labelled = description;
  labelled.targets = {"y"};
  labelled.classes = {"normal", "anomaly"};
  Problem problem{contrast, labelled, options, CostModel(budget, description), windows};
  problem.makes_isolation = true;
  problem.done = windows != nullptr ? 0.1 : 0;
  BudgetedFit result = solve(problem);

  Description names = result.file.description();
  names.targets.clear();
  names.classes.clear();
  Provenance provenance = result.file.provenance();
  std::erase_if(provenance.parameters,
                [](const auto& setting) { return setting.first != "seed" && setting.first != "n_estimators"; });
  AlarmRecord& alarms = provenance.alarms.value();
  alarms.recall.reset();
  BudgetRecord& record = provenance.budget.value();
  record.validation =
      fmt::format("anomalies made up from {} held-out {}", alarms.normal_rows, windows != nullptr ? "windows" : "rows");
  for (Candidate& candidate : record.candidates) candidate.kind = Kind::isolation;
  result.fit.model = as_isolation(result.file.model());
  result.file = ModelFile(open_model(result.fit.model), names, provenance);
  return result;
}

void add_anomalies(Windows& windows, std::uint64_t seed) {
  if (windows.count() == 0) return;
  Contrast contrast(windows.dataset(), {}, {}, Element::int16, seed);
  windows.features.resize(contrast.values.size());
  std::ranges::transform(contrast.values, windows.features.begin(),
                         [](float value) { return static_cast<std::int16_t>(value); });
  windows.places.resize(contrast.labels.size());
  windows.targets = std::move(contrast.labels);
  windows.weights = std::move(contrast.weights);
  windows.n_targets = 1;
  windows.n_classes = 2;
}

/// The trainer checks the rows, and names the first at fault.
void check_normal_data(const Dataset& data, const SearchOptions& options) {
  Parameters stump = defaults(Kind::isolation, Task::none);
  stump.n_estimators = 1;
  fit(data, stump, {.threads = 1, .progress = {}, .after_stage = {}});
  if (!options.groups.empty() && options.groups.size() != data.features.rows) {
    throw Error(fmt::format("there are {} group numbers for {} rows", options.groups.size(), data.features.rows));
  }
  if (options.validation != nullptr && options.validation->features.columns != data.features.columns) {
    throw Error("the validation rows do not have the training rows' features");
  }
}

}  // namespace

void check_anomaly_search(const SearchOptions& options) {
  if (options.metric) throw Error("isolation has no target to score by a metric");
  check_settings(Kind::isolation, Task::none, options.settings);
  const std::set<std::string> kept = {"seed", "n_estimators", "leaf_bits", "contamination"};
  for (const auto& [name, value] : options.settings) {
    if (kept.contains(name)) continue;
    throw Error(fmt::format("{} does not apply to isolation within a budget, whose cuts are not random", name));
  }
}

BudgetedFit solve_anomalies(const Dataset& data, const Description& description, const Budget& budget,
                            const SearchOptions& options) {
  check_normal_data(data, options);
  if (description.features.size() != data.features.columns) {
    throw Error("the description does not name each of the data's features");
  }
  const OwnedParameters given = given_parameters(options, description);
  const Dataset* validation = options.validation;
  SearchOptions search = validation != nullptr ? contrast_options(options, given, *validation, "validation rows")
                                               : contrast_options(options, given, data, "normal rows");
  const Contrast contrast(data, description.features, options.groups, budget.input, given.seed);
  std::optional<Contrast> held_out;
  Dataset held_out_rows;
  if (validation != nullptr) {
    held_out.emplace(*validation, description.features, options.groups, budget.input, given.seed + 1);
    search.validation = &(held_out_rows = held_out->dataset());
  } else {
    search.groups = contrast.row_groups;
  }
  return solve_contrast(contrast.dataset(), description, budget, search, nullptr);
}

BudgetedFit solve_anomalies(WindowProblem windows, const Description& description, const Budget& budget,
                            const SearchOptions& options) {
  const OwnedParameters given = given_parameters(options, description);
  const SearchOptions search =
      windows.folds.empty() ? contrast_options(options, given, windows.all.held_out.dataset(), "validation windows")
                            : contrast_options(options, given, windows.all.training.dataset(), "normal windows");
  std::uint64_t seed = given.seed;
  const auto add_to = [&](RankedWindows& fold) {
    add_anomalies(fold.training, seed++);
    add_anomalies(fold.held_out, seed++);
  };
  add_to(windows.all);
  std::ranges::for_each(windows.folds, add_to);
  return solve_contrast(windows.all.training.dataset(), description, budget, search, &windows);
}

}  // namespace sapwood::budget
