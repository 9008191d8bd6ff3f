// Makes recordings of a log: runs of whole samples, evenly spaced and at one rate. docs/recordings.md has the rules.
#pragma once

#include "host/model/description.hpp"
#include "host/timeline/length.hpp"
#include "host/timeline/log.hpp"
#include "host/window/windows.hpp"

namespace sapwood::timeline {

/// Where a window starts, as the user would look for it: gaps do not restart the count.
struct Origin {
  /// An index into the log's recordings.
  std::uint32_t recording = 0;
  std::uint32_t sample = 0;
};

struct Timeline {
  /// These own what recordings() shows. Samples and targets lie column after column.
  std::vector<double> samples;
  std::vector<double> targets;
  std::vector<double> weights;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> groups;
  std::vector<std::uint32_t> trained_windows;
  std::uint32_t rows = 0;
  std::uint32_t n_targets = 0;
  std::uint32_t n_classes = 0;

  /// One for each of `starts`.
  std::vector<Origin> origins;
  std::vector<LoggedRecording> logged;
  /// By the numbers in `groups`. Empty unless the user has grouped the recordings.
  std::vector<std::string> group_names;
  /// The channels, the time and the rate. The other names are the caller's to give.
  RecordingColumns columns;
  WindowOptions window;
  std::vector<std::string> notes;

  [[nodiscard]] Recordings recordings() const;
  [[nodiscard]] Origin origin_of(WindowPlace place) const {
    return {origins[place.recording].recording, origins[place.recording].sample + place.first_sample};
  }
};

struct WindowRequest {
  Length length;
  Length hop;
  /// Samples a second, or 0 to go by the time.
  double rate = 0;
};

/// Both throw Error. The second also does if the log has another rate than the model was trained at.
Timeline cut_for_training(Log log, const WindowRequest& request);
Timeline cut_for_model(Log log, const RecordingColumns& trained, const WindowOptions& window);

}  // namespace sapwood::timeline
