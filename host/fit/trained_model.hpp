// The file of a trained model, and training that continues from such a file.
#pragma once

#include "host/fit/fit.hpp"
#include "host/model/model_file.hpp"
#include "host/settings/settings.hpp"

namespace sapwood {

struct TrainingResult {
  ModelFile file;
  /// The final model again, with the seconds of the whole job.
  Fit fit;
  /// How many rows or windows it was trained on.
  std::uint32_t rows = 0;
  /// What was left out or assumed.
  std::vector<std::string> notes;
};

/// The file for what fit() returned. `continued` is the model that FitOptions::resume named, if any.
ModelFile trained_model(const std::vector<unsigned char>& fitted, Description description, const Parameters& parameters,
                        const ModelFile* continued = nullptr);

/// The settings with which to add trees to `model`: its own, changed by `given`. Throws Error if its kind takes none.
Settings continued_settings(const ModelFile& model, const Settings& given);
/// Throws Error, naming the difference, unless data with this description can add trees to `model`.
void check_continuation(const ModelFile& model, const Description& description, const Parameters& parameters);

}  // namespace sapwood
