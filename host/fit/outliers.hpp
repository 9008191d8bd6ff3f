// Finds an isolation forest's threshold once all of its trees are there, so that they can be trained apart.
#pragma once

#include <functional>

#include "host/core/executor.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {

/// Makes a part `contamination` of the training rows outliers, just as a lone trainer would. It takes 12 bytes a row.
/// `look` is called now and then, on the calling thread, and may throw.
void set_outlier_threshold(ModelWriter& writer, const Dataset& data, double contamination, Executor& executor,
                           const std::function<void()>& look);

}  // namespace sapwood
