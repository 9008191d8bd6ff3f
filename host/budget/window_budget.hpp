// Finds the features and trees that are best together, within one budget. docs/window-features.md has the method.
#pragma once

#include "host/budget/budget.hpp"
#include "host/fit/fit_windows.hpp"

namespace sapwood {

/// `description` is as for fit_windows(). `options` has neither `validation` nor `groups`: `validation` here takes the
/// place of the one, and the recordings' own groups that of the other. `budget.input` is not read. Throws Error.
TrainingResult fit_windows_to_budget(const Recordings& recordings, const Description& description,
                                     const WindowOptions& window, const Budget& budget,
                                     const SearchOptions& options = {}, const Recordings* validation = nullptr);

}  // namespace sapwood
