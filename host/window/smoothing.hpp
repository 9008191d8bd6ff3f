// Smooths the labels of a table's windows, as a device does one by one.
#pragma once

#include "host/window/windows.hpp"

namespace sapwood {

/// Throws Error unless the model's labels can be smoothed over so many windows. 0 stands for no smoothing.
void check_smoothing(const Model& model, std::uint32_t length);

/// Replaces each window's label by the commonest of the last `length` in its recording. `places` are in time order.
void smooth_labels(std::span<std::int32_t> labels, std::span<const WindowPlace> places, std::uint32_t length);

}  // namespace sapwood
