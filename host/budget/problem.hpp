// What all parts of one search share.
#pragma once

#include "host/budget/budget.hpp"
#include "host/budget/cost_model.hpp"
#include "host/budget/range_guard.hpp"
#include "host/budget/ranked_windows.hpp"

namespace sapwood::budget {

struct Problem {
  const Dataset& data;
  const Description& description;
  const SearchOptions& options;
  CostModel cost_model;
  /// Null unless the rows are windows. They are then `windows->all.training`.
  const WindowProblem* windows = nullptr;
  /// That of the last run().
  std::optional<Executor> executor{};
  /// How much of the search is done, from 0 to 1.
  double done = 0;
  /// Whether class 1 is made-up anomalies, and the result will be turned into an isolation model.
  bool makes_isolation = false;
  /// What such a model gets beside its trees, if there is room.
  std::optional<RangeGuard> guard{};

  [[nodiscard]] const Budget& budget() const { return cost_model.budget(); }
  [[nodiscard]] Task task() const { return data.n_classes != 0 ? Task::classify : Task::regress; }
  [[nodiscard]] bool is_fixed(const char* setting) const { return options.settings.contains(setting); }
  /// The class that raises no alarm, where `options` ask for a rate of them.
  [[nodiscard]] std::uint32_t normal() const { return normal_class(options.alarms.value(), description); }
  /// The form in which a model of the search would reach the device, and so is measured.
  [[nodiscard]] ModelBytes shipped(ModelBytes model) const;

  /// Takes its number, and the threads that it may use.
  using Job = std::function<void(std::size_t number, unsigned threads)>;
  /// Runs `count` jobs, which take `done` up to `goal`, while this thread reports progress. Throws what a job throws.
  void run(std::size_t count, double goal, const Job& job);
  /// Ends the calling job if the search has failed or has been cancelled.
  void check_running() const;
};

/// Searches, and makes the best candidate again from all rows. Throws Error.
BudgetedFit solve(Problem& problem);

/// Refuses bad rows, with an Error, before the search copies and indexes them.
void check_rows(const Problem& problem);

/// The kinds to which all of the user's settings apply. Throws Error if there is none.
std::vector<Kind> allowed_kinds(const SearchOptions& options, std::optional<Task> task);

}  // namespace sapwood::budget
