#include "host/window/training_windows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/model/describe.hpp"

namespace sapwood {
namespace {

/// The samples that lie in the windows to train on, row after row.
std::vector<double> trained_samples(const Recordings& recordings, const WindowOptions& window) {
  const std::vector<WindowPlace> places = cut_windows(recordings, window).places;
  std::vector<double> samples;
  std::uint32_t row = 0;
  for (const std::uint32_t number : recordings.trained_windows) {
    const std::uint32_t first = recordings.start(places.at(number).recording) + places[number].first_sample;
    for (row = std::max(row, first); row < first + window.length; ++row) {
      for (std::uint32_t c = 0; c < recordings.samples.columns; ++c)
        samples.push_back(recordings.samples.at<double>(row, c));
    }
  }
  return samples;
}

Channels channels_of(const Recordings& recordings, const Description& description, const WindowOptions& window,
                     const std::optional<FrontEnd>& front_end) {
  check_recordings(recordings);
  if (!description.recordings || description.recordings->channels.size() != recordings.samples.columns ||
      description.classes.size() != recordings.n_classes) {
    throw Error("the description does not name each of the recordings' channels and classes");
  }
  if (front_end) return {*front_end, {}};
  check_window(window);
  const std::vector<std::string>& names = description.recordings->channels;
  if (recordings.trained_windows.empty()) return fit_channels(recordings.samples, names, window);
  // Held-out samples choose no scale, so they saturate as new ones would.
  const std::vector<double> samples = trained_samples(recordings, window.with_hop());
  const std::uint32_t columns = recordings.samples.columns;
  return fit_channels(row_major(samples.data(), static_cast<std::uint32_t>(samples.size() / columns), columns), names,
                      window);
}

void check_targets(const Windows& windows, const std::vector<std::string>& classes, std::uint32_t length) {
  const auto is_weight = [](double weight) { return std::isfinite(weight) && weight >= 0; };
  if (!std::ranges::all_of(windows.weights, is_weight)) throw Error(describe(Code::bad_weight));
  if (!windows.weights.empty() && std::ranges::max(windows.weights) == 0) throw Error(describe(Code::no_weight));
  if (windows.n_classes != 0 && windows.n_targets != 1) throw Error("a classifier takes one target");
  std::vector<bool> has_window(windows.n_classes);
  for (const double target : windows.targets) {
    if (!(std::abs(target) <= 1e30)) throw Error(describe(Code::bad_target));
    if (windows.n_classes == 0) continue;
    if (target < 0 || target >= windows.n_classes) throw Error(describe(Code::bad_label));
    has_window[static_cast<std::size_t>(target)] = true;
  }
  const auto lacking = std::find(has_window.begin(), has_window.end(), false);
  if (lacking == has_window.end()) return;
  throw Error(
      fmt::format("the class '{}' has no window of {} samples in which it is the commonest; shorten the window, or "
                  "leave the class out",
                  classes[static_cast<std::size_t>(lacking - has_window.begin())], length));
}

Windows checked_windows(const Recordings& recordings, const Description& description, const FrontEnd& front_end) {
  Windows windows = cut_windows(recordings, {front_end.length, front_end.hop});
  if (windows.count() == 0) {
    std::uint32_t longest = 0;
    for (std::size_t r = 0; r < recordings.count(); ++r) {
      longest = std::max(longest, recordings.start(r + 1) - recordings.start(r));
    }
    throw Error(longest >= front_end.length
                    ? "no window has a target for most of its samples"
                    : fmt::format("no recording is as long as a window of {} samples; the longest has {}",
                                  front_end.length, longest));
  }
  if (!recordings.trained_windows.empty()) windows = some_of(windows, recordings.trained_windows);
  check_targets(windows, description.classes, front_end.length);
  return windows;
}

template <class Value>
std::vector<Value> some_rows(const std::vector<Value>& columns, std::size_t rows, std::span<const std::uint32_t> kept) {
  std::vector<Value> result;
  result.reserve(columns.size() / rows * kept.size());
  for (std::size_t first = 0; first < columns.size(); first += rows) {
    for (const std::uint32_t row : kept) result.push_back(columns[first + row]);
  }
  return result;
}

}  // namespace

TrainingWindows::TrainingWindows(const Recordings& recordings, const Description& given, const WindowOptions& window,
                                 unsigned threads, const std::optional<FrontEnd>& front_end)
    : description(given),
      channels(channels_of(recordings, given, window, front_end)),
      windows(checked_windows(recordings, given, channels.front_end)),
      samples(recordings, channels.front_end, threads) {
  samples.add_notes(windows.notes);
}

void TrainingWindows::set_features(std::vector<format::Feature> features) {
  samples.add_features(windows, features);
  name_features(description, features);
  measure_ranges(description, windows.dataset().features);
  channels.front_end.features = std::move(features);
}

Windows TrainingWindows::validation_windows(const Recordings& recordings, unsigned threads) {
  Windows other = windows_of(channels.front_end, recordings, threads);
  if (other.count() == 0) throw Error("the validation recordings have no whole window with a target");
  for (const std::string& note : other.notes) windows.notes.push_back("in validation, " + note);
  return other;
}

Windows some_of(const Windows& windows, std::span<const std::uint32_t> numbers) {
  const std::size_t rows = windows.count();
  return {some_rows(windows.places, rows, numbers),
          some_rows(windows.features, rows, numbers),
          windows.n_features,
          some_rows(windows.targets, rows, numbers),
          windows.n_targets,
          windows.n_classes,
          some_rows(windows.weights, rows, numbers),
          {}};
}

}  // namespace sapwood
