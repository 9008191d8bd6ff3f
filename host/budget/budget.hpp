// Finds the best model whose generated predictor fits a flash budget. docs/budget-search.md has the method.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/budget/threshold.hpp"
#include "host/fit/fit.hpp"
#include "host/fit/trained_model.hpp"
#include "host/model/metric.hpp"

namespace sapwood {

struct SearchOptions {
  /// Absent, it is searched too.
  std::optional<Kind> kind{};
  /// These stay fixed, and leave only the kinds to which they all apply. `seed` also keys the folds.
  GivenSettings settings{};
  /// Rows to select on, in place of parts of the training rows. The final model is not trained on them.
  const Dataset* validation = nullptr;
  /// Empty, or a number for each training row. Rows with the same number are held out together.
  std::span<const std::uint32_t> groups{};
  /// 0 means one for each core. No result depends on it.
  unsigned threads = 0;
  /// As in FitOptions.
  std::size_t memory = 0;
  Kernel kernel = Kernel::automatic;
  /// Called now and then, on the calling thread, with about how much is done, out of a total. It may throw, to cancel.
  std::function<void(std::uint32_t done, std::uint32_t total)> progress{};
  /// What is scored. Absent, it is accuracy with any class weights, or R2, or D2 for a loss that aims at a quantile.
  std::optional<Metric> metric{};
  /// Called on the calling thread with the number of candidates so far, whenever more have been scored.
  std::function<void(std::uint32_t candidates)> scored{};
  /// The model then gets a threshold, and unless there is a `metric`, the score is the recall at that rate.
  std::optional<Alarms> alarms{};
};

struct BudgetedFit {
  /// Its Provenance has the BudgetRecord, and the parameters that won.
  ModelFile file;
  /// The final model again, with the seconds of the whole search.
  Fit fit;
  std::vector<std::string> notes{};
};

/// What can be checked before the data is known. Throws Error. Returns the task that the options imply, if any.
std::optional<Task> check_search(const Budget& budget, const SearchOptions& options);

/// Classifies if `data` has classes, and otherwise regresses, unless the kind is isolation.
/// `description` has the features' ranges.
/// Throws Error for bad data or options, and for a budget that no model meets, with the least that would do.
BudgetedFit fit_to_budget(const Dataset& data, const Description& description, const Budget& budget,
                          const SearchOptions& options = {});

}  // namespace sapwood
