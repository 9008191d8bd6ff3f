// Made-up faults of a sensor or of what it measures, put into copies of normal windows.
#pragma once

#include "host/window/training_windows.hpp"

namespace sapwood {

/// The `features`, column after column, of a faulty copy of each of the windows at `places`.
std::vector<std::int16_t> features_of_faults(const TrainingWindows& training, std::span<const WindowPlace> places,
                                             std::span<const format::Feature> features, std::uint64_t seed,
                                             unsigned threads);

}  // namespace sapwood
