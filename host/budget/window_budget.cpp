// Deals the windows into folds and ranks each fold's features; the search for rows does the rest.
#include "host/budget/window_budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <variant>

#include "host/budget/anomalies.hpp"
#include "host/budget/feature_allowance.hpp"
#include "host/budget/folds.hpp"
#include "host/core/error.hpp"
#include "host/window/bank.hpp"
#include "host/window/folds.hpp"
#include "host/window/ranking.hpp"
#include "host/window/sensitivity.hpp"
#include "host/window/training_windows.hpp"

namespace sapwood {
namespace budget {
namespace {

using format::Feature;

/// For each fold, and last for all windows.
std::vector<RankedWindows> rank_features(Problem& problem, const TrainingWindows& training,
                                         const std::vector<WindowFolds::Fold>& folds, std::uint64_t seed) {
  const FrontEnd& front_end = training.channels.front_end;
  const Windows& windows = training.windows;
  const std::vector<Feature> bank = feature_bank(training.channels);
  const FeatureAllowance allowance(problem.budget(), front_end, bank,
                                   std::max({windows.n_classes, 2 * windows.n_targets, 1U}));
  using Ranker = std::variant<FeatureRanker, SensitivityRanker>;
  const unsigned threads = problem.options.threads;
  const Ranker ranker = windows.n_targets != 0 ? Ranker(FeatureRanker(training, bank, threads))
                                               : Ranker(SensitivityRanker(training, bank, seed, threads));
  std::vector<std::uint32_t> all(windows.count());
  std::iota(all.begin(), all.end(), 0U);

  std::vector<RankedWindows> results(folds.size() + 1, {front_end});
  problem.run(results.size(), 0.1, [&](std::size_t number, unsigned) {
    const std::vector<Feature> ranked = std::visit(
        [&](const auto& own) {
          return own.rank(
              number < folds.size() ? folds[number].training : all,
              [&](std::span<const Feature> features) { return allowance.load(features); },
              [&] { problem.check_running(); });
        },
        ranker);
    RankedWindows& result = results[number];
    std::vector<Feature>& columns = result.front_end.features = ranked;
    columns.push_back(allowance.cheapest());
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    const auto column_of = [&](Feature feature) {
      return static_cast<std::uint32_t>(std::find(columns.begin(), columns.end(), feature) - columns.begin());
    };
    std::ranges::transform(ranked, std::back_inserter(result.ranking), column_of);
    result.cheapest = column_of(allowance.cheapest());
  });
  return results;
}

/// Keeps as many folds as the search has time for, and says which windows they hold out.
std::string choose_folds(WindowFolds& dealt, const Windows& windows, const SearchOptions& options) {
  const std::size_t filled = dealt.folds.size();
  std::vector<std::vector<std::uint32_t>> parts;
  parts.reserve(dealt.folds.size());
  for (const WindowFolds::Fold& fold : dealt.folds) parts.push_back(fold.held_out);
  // A rate of false alarms varies too much between recordings to leave any out.
  if (!options.alarms && options.kind != Kind::isolation)
    dealt.folds.resize(folds_to_use(windows.dataset(), parts, true));
  std::size_t held_out = 0;
  for (const WindowFolds::Fold& fold : dealt.folds) held_out += fold.held_out.size();
  return fmt::format("{} held-out windows, in {} of {} folds of {}", held_out, dealt.folds.size(), filled, dealt.units);
}

WindowProblem prepare(Problem& problem, TrainingWindows& training, const Recordings& recordings,
                      const Recordings* validation) {
  WindowProblem result;
  WindowFolds dealt;
  const Task task = recordings.n_classes != 0 ? Task::classify : Task::regress;
  const Kind kind = allowed_kinds(problem.options, task).at(0);
  const std::uint64_t seed = make_parameters(kind, task, problem.options.settings, training.description).seed;
  if (validation == nullptr) {
    dealt = deal_windows(recordings, training.windows, training.channels.front_end.length, training.description.classes,
                         most_folds, seed);
    result.summary = choose_folds(dealt, training.windows, problem.options);
    training.windows.notes.insert(training.windows.notes.end(), dealt.notes.begin(), dealt.notes.end());
  }
  result.folds = rank_features(problem, training, dealt.folds, seed);
  result.all = std::move(result.folds.back());
  result.folds.pop_back();
  for (std::size_t number = 0; number < result.folds.size(); ++number) {
    RankedWindows& fold = result.folds[number];
    training.samples.add_features(training.windows, fold.front_end.features);
    fold.training = some_of(training.windows, dealt.folds[number].training);
    fold.held_out = some_of(training.windows, dealt.folds[number].held_out);
  }
  training.set_features(result.all.front_end.features);
  if (validation != nullptr) {
    result.all.held_out = training.validation_windows(*validation, problem.options.threads);
    result.summary = fmt::format("{} windows of separate validation recordings", result.all.held_out.count());
  }
  result.all.training = std::move(training.windows);
  return result;
}

}  // namespace
}  // namespace budget

TrainingResult fit_windows_to_budget(const Recordings& recordings, const Description& description,
                                     const WindowOptions& window, const Budget& budget, const SearchOptions& options,
                                     const Recordings* validation) {
  const auto start = std::chrono::steady_clock::now();
  Budget settled = budget;
  settled.input = Element::int16;
  if (settled.layout == Layout::automatic) settled.layout = Layout::table;
  check_search(settled, options);
  check_window_settings(options.settings);
  if (budget.ram_bytes != 0 && !budget.cpu.bare_metal) {
    throw Error(fmt::format("RAM is measured on microcontrollers only, not on {}", name_of(budget.cpu)));
  }
  if (budget.ram_bytes > budget.cpu.most_ram_bytes) {
    throw Error(fmt::format("{} has at most {} bytes of RAM to give", name_of(budget.cpu), budget.cpu.most_ram_bytes));
  }
  if (budget.ram_bytes == 0 && budget.cpu.most_ram_bytes != SIZE_MAX) settled.ram_bytes = budget.cpu.most_ram_bytes;
  const bool isolates = options.kind == Kind::isolation;
  if (isolates && recordings.targets.data != nullptr) throw Error("isolation takes no targets");
  if (!isolates && recordings.targets.data == nullptr) throw Error("a search for a budget needs targets");
  if (options.alarms) budget::normal_class(*options.alarms, description);
  metric_for(recordings.n_classes != 0 ? Task::classify : Task::regress, options.metric);  // before the slow part

  TrainingWindows training(recordings, description, window, options.threads);
  Dataset data;
  budget::Problem problem{data, training.description, options, budget::CostModel(settled, training.description)};
  const budget::WindowProblem windows = budget::prepare(problem, training, recordings, validation);
  data = windows.all.training.dataset();
  problem.windows = &windows;
  BudgetedFit result =
      isolates ? budget::solve_anomalies(windows, training.description, settled, options) : budget::solve(problem);
  result.fit.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.notes.insert(result.notes.begin(), windows.all.training.notes.begin(), windows.all.training.notes.end());
  return {std::move(result.file), std::move(result.fit), windows.all.training.count(), std::move(result.notes)};
}

}  // namespace sapwood
