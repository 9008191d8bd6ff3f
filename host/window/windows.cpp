#include "host/window/windows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/window/scaled_samples.hpp"

namespace sapwood {
namespace {

/// Finds the targets of one window after another.
class WindowTargets {
 public:
  WindowTargets(const Recordings& recordings, std::uint32_t length)
      : recordings_(recordings), length_(length), values_(length), counts_(recordings.n_classes) {}

  /// Appends the targets of the window at `row`, unless most of its samples have none.
  bool append(std::uint32_t row, std::vector<double>& targets) {
    const std::size_t before = targets.size();
    for (std::uint32_t column = 0; column < recordings_.targets.columns; ++column) {
      read(recordings_.targets, row, column);
      std::erase_if(values_, [](double value) { return std::isnan(value); });
      if (2 * values_.size() < length_) {
        targets.resize(before);
        return false;
      }
      targets.push_back(recordings_.n_classes != 0 ? commonest() : mean());
    }
    return true;
  }

  double weight(std::uint32_t row) {
    read(recordings_.weights, row, 0);
    return mean();
  }

 private:
  void read(const Matrix& matrix, std::uint32_t row, std::uint32_t column) {
    values_.resize(length_);
    matrix.visit([&](const auto* values) {
      values += row * matrix.row_stride + column * matrix.column_stride;
      for (std::uint32_t i = 0; i < length_; ++i) values_[i] = static_cast<double>(values[i * matrix.row_stride]);
    });
  }

  /// Measured from the first value, so that a constant target keeps its bits.
  [[nodiscard]] double mean() const {
    double total = 0;
    for (const double value : values_) total += value - values_[0];
    return values_[0] + total / static_cast<double>(values_.size());
  }

  /// Of equally common classes, the first. Numbers that the model lacks all count as one class after its own.
  double commonest() {
    counts_.resize(recordings_.n_classes + 1);
    const auto class_of = [&](double value) {
      return value >= 0 && value < recordings_.n_classes ? static_cast<std::uint32_t>(value) : recordings_.n_classes;
    };
    for (const double value : values_) ++counts_[class_of(value)];
    const double best = std::ranges::min(
        values_, {}, [&](double value) { return std::pair(length_ - counts_[class_of(value)], value); });
    for (const double value : values_) counts_[class_of(value)] = 0;
    return best;
  }

  const Recordings& recordings_;
  std::uint32_t length_;
  std::vector<double> values_;
  std::vector<std::uint32_t> counts_;
};

std::vector<double> by_column(const std::vector<double>& by_row, std::size_t rows, std::size_t columns) {
  std::vector<double> result(by_row.size());
  for (std::size_t i = 0; i < by_row.size(); ++i) result[i % columns * rows + i / columns] = by_row[i];
  return result;
}

}  // namespace

Dataset Windows::dataset() const {
  Dataset data{column_major(features.data(), count(), n_features)};
  if (n_targets != 0) data.targets = column_major(targets.data(), count(), n_targets);
  data.n_classes = n_classes;
  if (!weights.empty()) data.weights = column(weights.data(), count());
  return data;
}

WindowOptions window_of(const Model& model) {
  const format::Window* window = format::window_in(model);
  return window != nullptr ? WindowOptions{window->length, window->hop} : WindowOptions{};
}

Element sample_type_of(const Model& model) { return front_end_of(model).value().sample_type; }

Windows cut_windows(const Recordings& recordings, const WindowOptions& window) {
  check_recordings(recordings);
  Windows windows;
  windows.n_targets = recordings.targets.data != nullptr ? recordings.targets.columns : 0;
  windows.n_classes = recordings.n_classes;
  WindowTargets targets(recordings, window.length);
  std::size_t too_short = 0;
  std::size_t without_target = 0;
  for (std::uint32_t recording = 0; recording < recordings.count(); ++recording) {
    const std::uint32_t start = recordings.start(recording);
    const std::uint32_t samples = recordings.start(recording + 1) - start;
    if (samples < window.length) ++too_short;
    for (std::uint64_t end = window.length; end <= samples; end += window.hop) {
      const auto first = static_cast<std::uint32_t>(end - window.length);
      if (windows.n_targets != 0 && !targets.append(start + first, windows.targets)) {
        ++without_target;
        continue;
      }
      windows.places.push_back({recording, first});
      if (recordings.weights.data != nullptr) windows.weights.push_back(targets.weight(start + first));
    }
  }
  windows.targets = by_column(windows.targets, windows.count(), windows.n_targets);
  if (too_short != 0) {
    windows.notes.push_back(fmt::format("left out {} of {} recordings, as shorter than a window of {} samples",
                                        too_short, recordings.count(), window.length));
  }
  if (without_target != 0) {
    windows.notes.push_back(fmt::format("left out {} of {} windows, in which most samples have no target",
                                        without_target, without_target + windows.count()));
  }
  return windows;
}

std::vector<std::uint32_t> groups_of_windows(const Recordings& recordings, const Windows& windows) {
  std::vector<std::uint32_t> groups;
  groups.reserve(windows.count());
  for (const WindowPlace& place : windows.places) groups.push_back(recordings.group(place.recording));
  return groups;
}

Windows windows_of(const FrontEnd& front_end, const Recordings& recordings, unsigned threads) {
  Windows windows = cut_windows(recordings, {front_end.length, front_end.hop});
  const ScaledSamples samples(recordings, front_end, threads);
  samples.add_notes(windows.notes);
  samples.add_features(windows, front_end.features);
  return windows;
}

Windows windows_of(const Model& model, const Recordings& recordings, unsigned threads) {
  const std::optional<FrontEnd> front_end = front_end_of(model);
  if (!front_end) throw Error("the model takes rows of features, not windows of samples");
  return windows_of(*front_end, recordings, threads);
}

}  // namespace sapwood
