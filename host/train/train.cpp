#include "host/train/train.hpp"

#include "host/budget/window_budget.hpp"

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
  Fit result = fit(data, parameters, options);
  ModelFile file = trained_model(result.model, description, parameters, request.continued);
  return {std::move(file), std::move(result), data.features.rows, {}};
}

}  // namespace

TrainingResult train(const Dataset& data, const Description& description, const TrainingRequest& request) {
  if (!request.budget) return train_by_parameters(data, description, request);
  BudgetedFit result = fit_to_budget(data, description, *request.budget, request);
  return {std::move(result.file), std::move(result.fit), data.features.rows, {}};
}

TrainingResult train(const Recordings& recordings, const Description& description, const WindowOptions& window,
                     const TrainingRequest& request) {
  if (request.budget) {
    return fit_windows_to_budget(recordings, description, window, *request.budget, request,
                                 request.validation_recordings);
  }
  return fit_windows(recordings, description, window, request.kind.value_or(Kind::forest), request.settings,
                     {fit_options_of(request), request.validation_recordings, request.continued});
}

}  // namespace sapwood
