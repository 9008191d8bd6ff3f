// Puts features in order with no labels to go by: by the made-up faults that each would show, beyond those before it.
#pragma once

#include "host/window/ranking.hpp"

namespace sapwood {

/// Whether it is a channel's level or spread. Real faults change those more often than made-up ones can show.
bool is_basic(format::Feature feature);

class SensitivityRanker {
 public:
  /// Computes the `bank` for some of the windows, which are all normal, and for a faulty copy of each.
  SensitivityRanker(const TrainingWindows& training, std::vector<format::Feature> bank, std::uint64_t seed,
                    unsigned threads);

  /// As FeatureRanker::rank().
  [[nodiscard]] std::vector<format::Feature> rank(std::span<const std::uint32_t> training,
                                                  const FeatureRanker::Load& load,
                                                  const std::function<void()>& check) const;

 private:
  /// For each feature, the faults that take it beyond its usual values in the `training` windows.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> faults_shown(std::span<const std::uint32_t> training) const;

  std::vector<format::Feature> bank_;
  std::size_t most_features_;
  /// The numbers of the windows that are looked at.
  std::vector<std::uint32_t> rows_;
  /// Column after column.
  std::vector<std::int16_t> normal_;
  std::vector<std::int16_t> faulty_;
};

}  // namespace sapwood
