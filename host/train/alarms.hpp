// Trains by parameters, and then sets the threshold that the request's `alarms` ask for.
#pragma once

#include "host/train/train.hpp"

namespace sapwood {

TrainingResult train_for_alarms(const Dataset& data, const Description& description, const TrainingRequest& request);
TrainingResult train_for_alarms(const Recordings& recordings, const Description& description,
                                const WindowOptions& window, const TrainingRequest& request);

/// What the user should know of a threshold that the model has: that its rate was assumed, is unsure, or was not
/// reached. `groups` counts the groups, or else the recordings, that were held out whole.
std::vector<std::string> notes_on_alarms(const ModelFile& file, const TrainingRequest& request, std::size_t groups);

}  // namespace sapwood
