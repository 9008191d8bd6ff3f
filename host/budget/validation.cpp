#include "host/budget/validation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/budget/class_weights.hpp"
#include "host/core/error.hpp"

namespace sapwood::budget {

Validation::Validation(const Problem& problem, const Parameters& parameters) {
  // A metric that the user names keeps its meaning, whatever class weights the trees are grown with.
  const std::vector<double> class_weights =
      problem.options.metric ? std::vector<double>() : class_weights_of(problem.data, parameters);
  if (problem.windows != nullptr) {
    take_folds(*problem.windows, class_weights);
    return;
  }
  samples_.emplace_back(problem.data, importance_of(problem.data, class_weights));
  const Dataset* given = problem.options.validation;
  if (given == nullptr) {
    make_folds(problem, parameters.seed);
    return;
  }
  folds_.push_back({all(), samples_.emplace_back(*given, importance_of(*given, class_weights))});
  summary_ = fmt::format("{} separate validation rows", given->features.rows);
}

void Validation::take_folds(const WindowProblem& windows, const std::vector<double>& class_weights) {
  const auto add = [&](const Windows& rows, const RankedWindows* ranked) -> const Sample& {
    return samples_.emplace_back(rows.dataset(), importance_of(rows.dataset(), class_weights), ranked);
  };
  add(windows.all.training, &windows.all);
  if (windows.folds.empty()) folds_.push_back({all(), add(windows.all.held_out, nullptr)});
  for (const RankedWindows& fold : windows.folds)
    folds_.push_back({add(fold.training, &fold), add(fold.held_out, nullptr)});
  summary_ = windows.summary;
}

void Validation::make_folds(const Problem& problem, std::uint64_t seed) {
  const std::span<const std::uint32_t> groups = problem.options.groups;
  const std::vector<std::uint32_t> fold_of = deal_rows(all(), groups, most_folds, seed);
  std::vector<std::vector<std::uint32_t>> held_out(std::ranges::max(fold_of) + 1);
  if (held_out.size() < 2) {
    throw Error(groups.empty() ? "a search needs at least two rows, to hold one out"
                               : "all rows are in one group, so none can be held out; give separate validation rows");
  }
  for (std::uint32_t row = 0; row < all().rows(); ++row) held_out[fold_of[row]].push_back(row);
  std::size_t used = folds_to_use(all().data(), held_out, !groups.empty() && !problem.makes_isolation);
  if (const std::optional<Alarms>& alarms = problem.options.alarms) {
    used = std::max(used, folds_for_rate(all().data(), groups, held_out, problem.normal(), alarms->rate));
  }
  std::size_t held_rows = 0;
  for (std::size_t fold = 0; fold < used; ++fold) {
    std::vector<std::uint32_t> training;
    for (std::uint32_t row = 0; row < all().rows(); ++row) {
      if (fold_of[row] != fold) training.push_back(row);
    }
    folds_.push_back({samples_.emplace_back(all(), training), samples_.emplace_back(all(), held_out[fold])});
    held_rows += held_out[fold].size();
  }
  summary_ = fmt::format("{} held-out rows, in {} of {} folds{}", held_rows, used, held_out.size(),
                         groups.empty() ? "" : " of whole groups");
}

}  // namespace sapwood::budget
