// Raw sensor recordings, as views of the caller's memory, and how they are cut into windows.
#pragma once

#include <cstdint>
#include <span>

#include "sapwood/data.hpp"

namespace sapwood {

struct Recordings {
  /// A row for each sample, in time order, and a column for each channel. Every value is finite.
  Matrix samples;
  /// The first row of each recording, rising from 0. Empty if all rows are one recording.
  std::span<const std::uint32_t> starts{};
  /// Empty, or a number for each recording. Those with the same number are held out together.
  std::span<const std::uint32_t> groups{};
  /// A row for each sample: one column of class numbers; a column for each regression output; or none.
  /// NaN marks a sample that has no target.
  Matrix targets{};
  /// 0 unless the task is to classify.
  std::uint32_t n_classes = 0;
  /// A weight for each sample, or none for equal weights. A window gets their mean.
  Matrix weights{};
  /// Empty, or in rising order the numbers of the only windows to train on, among those that cut_windows() gives.
  std::span<const std::uint32_t> trained_windows{};

  [[nodiscard]] std::size_t count() const { return starts.empty() ? 1 : starts.size(); }
  [[nodiscard]] std::uint32_t group(std::uint32_t recording) const {
    return groups.empty() ? recording : groups[recording];
  }
  /// A recording's first row. One past the last recording, it is the number of rows.
  [[nodiscard]] std::uint32_t start(std::size_t recording) const {
    return recording == count() ? samples.rows : recording == 0 ? 0 : starts[recording];
  }
};

/// Both count samples.
struct WindowOptions {
  std::uint32_t length = 0;
  /// 0 means half the length. It may be greater than the length.
  std::uint32_t hop = 0;

  [[nodiscard]] WindowOptions with_hop() const { return {length, hop != 0 ? hop : length / 2}; }
};

/// Throws Error for a length or a hop that no model can have.
void check_window(const WindowOptions& window);
/// Throws Error unless the parts' sizes agree.
void check_recordings(const Recordings& recordings);

}  // namespace sapwood
