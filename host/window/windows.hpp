// The windows of some recordings: where each lies, its target, and the features that a model computes from it.
#pragma once

#include <string>
#include <vector>

#include "host/model/front_end.hpp"
#include "host/window/recordings.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

struct WindowPlace {
  std::uint32_t recording = 0;
  /// Counted from the recording's start.
  std::uint32_t first_sample = 0;
};

struct Windows {
  /// In the order of the samples.
  std::vector<WindowPlace> places;
  /// Column after column, one for each of the model's features.
  std::vector<std::int16_t> features;
  std::uint32_t n_features = 0;
  /// Column after column: the commonest class of a window's samples, or their means. Empty without targets.
  std::vector<double> targets;
  std::uint32_t n_targets = 0;
  std::uint32_t n_classes = 0;
  /// Empty for equal weights.
  std::vector<double> weights;
  /// What the user should know: recordings shorter than a window, windows with no target, samples out of range.
  std::vector<std::string> notes;

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(places.size()); }
  /// What predict(), evaluate() and the report take.
  [[nodiscard]] Dataset dataset() const;
};

/// The length and the hop of a model that takes windows. Both are 0 for one that takes rows.
WindowOptions window_of(const Model& model);
/// The type of a window model's samples in firmware: int16, int32 or float32.
Element sample_type_of(const Model& model);

/// The windows' places, targets and weights, without features. `window` has a hop. Throws Error.
Windows cut_windows(const Recordings& recordings, const WindowOptions& window);

/// For each window, the group of its recording.
std::vector<std::uint32_t> groups_of_windows(const Recordings& recordings, const Windows& windows);

/// The windows that `model` sees in `recordings`, which may be none. If there are targets, a window is left out when
/// most of its samples have none. `threads` is 0 for one a core. Throws Error.
Windows windows_of(const Model& model, const Recordings& recordings, unsigned threads = 0);
Windows windows_of(const FrontEnd& front_end, const Recordings& recordings, unsigned threads = 0);

}  // namespace sapwood
