// Puts features in order of what each adds to those before it, by a linear model of the targets on the features' ranks.
// docs/window-features.md says why.
#pragma once

#include <functional>

#include "host/window/forward_selection.hpp"
#include "host/window/training_windows.hpp"

namespace sapwood {

/// The most features that training gives a model. Their values then take 96 bytes of a device's stack.
inline constexpr std::size_t most_window_features = 48;

class FeatureRanker {
 public:
  /// How much of their allowance some features take, where 1 is all of it; or nothing if they pass a limit.
  /// They are in rising order.
  using Load = std::function<std::optional<double>(std::span<const format::Feature>)>;

  /// Computes the `bank` for a few thousand of the windows, which have targets and outlive this.
  FeatureRanker(const TrainingWindows& training, std::vector<format::Feature> bank, unsigned threads);

  /// The best features, judged by the `training` windows alone, whose numbers rise. There are none only if `load`
  /// allows none. Without a `load`, costs do not count. `check` is called now and then, and may throw.
  [[nodiscard]] std::vector<format::Feature> rank(std::span<const std::uint32_t> training, const Load& load = {},
                                                  const std::function<void()>& check = {}) const;

 private:
  [[nodiscard]] ForwardSelection start(std::span<const std::uint32_t> training) const;

  const Windows& windows_;
  std::vector<format::Feature> bank_;
  /// The numbers of the windows that are looked at.
  std::vector<std::uint32_t> rows_;
  /// For each, its group.
  std::vector<std::uint32_t> groups_;
  /// Column after column, two for each feature: its rank among the rows, and that rank's distance from the middle.
  std::vector<std::int8_t> columns_;
};

}  // namespace sapwood
