// Names the row of a negative Poisson target. The trainer's status for one also stands for targets that are all 0.
#pragma once

#include "host/settings/settings.hpp"
#include "sapwood/data.hpp"

namespace sapwood {

/// Throws Error if the criterion or the loss takes counts, and a target is below 0. `validation` may be null.
void refuse_negative_counts(const Dataset& data, const Dataset* validation, const Parameters& parameters);
/// For whatever trains on parts of the rows. It calls this first with them all, so that the row has the user's number.
void refuse_negative_counts(const Dataset& data, const Dataset* validation, const GivenSettings& settings);

}  // namespace sapwood
