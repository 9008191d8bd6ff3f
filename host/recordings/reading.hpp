// Reads recordings from files and folders, to train on or for a model. docs/recordings.md has the rules.
#pragma once

#include "host/recordings/input.hpp"
#include "host/timeline/timeline.hpp"

namespace sapwood::recordings {

struct TrainingRecordings {
  timeline::Timeline timeline;
  /// With no features.
  Description description;
  Task task = Task::none;
};

/// With no `task`, the target decides. Both throw Error.
TrainingRecordings read_for_training(const Input& input, std::optional<Task> task,
                                     const timeline::WindowRequest& window);
/// `description` is a window model's.
timeline::Timeline read_for_model(const Input& input, const Description& description, const WindowOptions& window,
                                  tables::Targets targets);

/// The first halves of those two, for Python to show the samples as they were logged.
struct TrainingLog {
  timeline::Log log;
  /// With no features. Its `recordings` only names the recording, the group and the ignored columns.
  Description description;
  Task task = Task::none;
};
TrainingLog read_training_log(const Input& input, std::optional<Task> task);
timeline::Log read_model_log(const Input& input, const Description& description, tables::Targets targets);

}  // namespace sapwood::recordings
