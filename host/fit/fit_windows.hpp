// Trains a model that takes windows of raw samples, with no budget.
#pragma once

#include "host/fit/fit.hpp"
#include "host/fit/trained_model.hpp"
#include "host/window/windows.hpp"

namespace sapwood {

struct WindowFitOptions : FitOptions {
  /// In place of FitOptions::validation.
  const Recordings* validation_recordings = nullptr;
  /// In place of FitOptions::resume. Its windows and features are kept, and `settings` come from continued_settings().
  const ModelFile* continued = nullptr;
};

/// Throws Error for a setting that does not go with windows, and if an out-of-bag score is asked for.
void check_window_settings(const GivenSettings& settings, bool oob_score = false);

/// `description` has the targets, the classes and `recordings`, but no features. The task follows from the recordings'
/// targets. Throws Error, also for a class with no window and for a hold-out that would part a recording's windows.
TrainingResult fit_windows(const Recordings& recordings, const Description& description, const WindowOptions& window,
                           Kind kind, const GivenSettings& settings, const WindowFitOptions& options = {});

}  // namespace sapwood
