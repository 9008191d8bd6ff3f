#include "host/train/train.hpp"

#include <set>

#include "host/budget/refusal.hpp"
#include "host/budget/window_budget.hpp"
#include "host/fit/counts.hpp"
#include "host/train/alarms.hpp"

namespace sapwood {
namespace {

FitOptions fit_options_of(const TrainingRequest& request) {
  FitOptions options;
  options.threads = request.threads;
  options.memory = request.memory;
  options.kernel = request.kernel;
  options.oob_score = request.oob_score;
  options.progress = request.progress;
  return options;
}

TrainingResult train_by_parameters(const Dataset& data, const Description& description,
                                   const TrainingRequest& request) {
  const Task task = data.n_classes != 0 ? Task::classify : Task::regress;
  const OwnedParameters parameters =
      make_parameters(request.kind.value_or(Kind::forest), task, request.settings, description);
  FitOptions options = fit_options_of(request);
  options.validation = request.validation;
  if (request.continued != nullptr) {
    check_continuation(*request.continued, description, parameters);
    options.resume = &request.continued->model();
  }
  if (request.after_stage) {
    options.after_stage = [&](const ModelBytes& model) {
      return request.after_stage(trained_model(model, description, parameters, request.continued));
    };
  }
  Fit result = fit(data, parameters, options);
  ModelFile file = trained_model(result.model, description, parameters, request.continued);
  return {std::move(file), std::move(result), data.features.rows, {}};
}

TrainingResult train_on(const Dataset& data, const Description& description, const TrainingRequest& request) {
  if (!request.budget) {
    return request.alarms ? train_for_alarms(data, description, request)
                          : train_by_parameters(data, description, request);
  }
  refuse_negative_counts(data, request.validation, request.settings);
  BudgetedFit result = fit_to_budget(data, description, *request.budget, request);
  return {std::move(result.file), std::move(result.fit), data.features.rows, std::move(result.notes)};
}

TrainingResult train_on(const Recordings& recordings, const Description& description, const WindowOptions& window,
                        const TrainingRequest& request) {
  if (request.budget) {
    return fit_windows_to_budget(recordings, description, window, *request.budget, request,
                                 request.validation_recordings);
  }
  if (request.alarms) return train_for_alarms(recordings, description, window, request);
  return fit_windows(recordings, description, window, request.kind.value_or(Kind::forest), request.settings,
                     {fit_options_of(request), request.validation_recordings, request.continued});
}

std::size_t count_groups(std::span<const std::uint32_t> groups) {
  return std::set(groups.begin(), groups.end()).size();
}

[[noreturn]] void refuse_for_alarms(const TrainingRequest& request, const Budget& asked,
                                    const std::optional<Budget>& next, const auto&... data) {
  budget::refuse_with_tried_budget(asked, next, request, [&](const Budget& larger) {
    TrainingRequest again = request;
    again.budget = larger;
    train_on(data..., again);
  });
}

TrainingResult train_with_notes(const TrainingRequest& request, std::size_t groups, const auto&... data) try {
  if (request.alarms) check_alarms(*request.alarms, request.kind, request.settings);
  TrainingResult result = train_on(data..., request);
  for (std::string& note : notes_on_alarms(result.file, request, groups)) result.notes.push_back(std::move(note));
  return result;
} catch (const budget::BudgetTooSmall& refusal) {
  if (!request.alarms && request.kind != Kind::isolation) throw;
  refuse_for_alarms(request, refusal.asked_budget, refusal.enough_budget, data...);
} catch (const budget::NoAlarmPossible& refusal) {
  refuse_for_alarms(request, refusal.asked_budget, refusal.next_budget, data...);
}

}  // namespace

TrainingResult train(const Dataset& data, const Description& description, const TrainingRequest& request) {
  return train_with_notes(request, count_groups(request.groups), data, description);
}

TrainingResult train(const Recordings& recordings, const Description& description, const WindowOptions& window,
                     const TrainingRequest& request) {
  const std::size_t groups = recordings.groups.empty() ? recordings.count() : count_groups(recordings.groups);
  return train_with_notes(request, groups, recordings, description, window);
}

}  // namespace sapwood
