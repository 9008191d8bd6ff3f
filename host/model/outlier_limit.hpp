// Sets where an isolation model's outliers begin: a row is one if the sum of its leaves is below a limit.
#pragma once

#include "host/model/model_file.hpp"

namespace sapwood {

// Of the optional sections, only the statistics stay.

/// `isolation`, with the rows whose sum is below `limit` as its outliers.
ModelBytes with_outlier_limit(const Model& isolation, std::int64_t limit);

/// An isolation model whose outliers are the rows to which `boosted` gives class 1, and whose threshold is the anomaly
/// score 0.5. `boosted` has two classes, the log loss, and an operating point whose normal class is 0.
ModelBytes as_isolation(const Model& boosted);

}  // namespace sapwood
