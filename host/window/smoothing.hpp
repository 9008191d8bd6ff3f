// Smooths the labels of a table's windows, as a device does one by one.
#pragma once

#include "host/model/predict.hpp"
#include "host/window/windows.hpp"

namespace sapwood {

/// Throws Error unless the model's labels can be smoothed over so many windows. 0 stands for no smoothing.
void check_smoothing(const Model& model, std::uint32_t length);

/// Replaces each window's label by the commonest of the last `length` in its recording. `places` are in time order.
void smooth_labels(std::span<std::int32_t> labels, std::span<const WindowPlace> places, std::uint32_t length);

/// The model's smoothed label for each of `windows`, which it sees in `recordings`. Those that were left out for lack
/// of a target count too, as on a device. Throws Error.
std::vector<std::int32_t> smoothed_labels(const Model& model, const Recordings& recordings, const Windows& windows,
                                          std::uint32_t length, const PredictOptions& options = {});

}  // namespace sapwood
