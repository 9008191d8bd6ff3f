// Records what training data looked like, so that an integer input type can be checked against it.
#pragma once

#include "host/model/description.hpp"
#include "sapwood/data.hpp"

namespace sapwood {

/// Sets the range of each of the description's features, from its column of `features`.
void measure_ranges(Description& description, const Matrix& features);
/// Makes each range cover `other`'s too. A range that either lacks is unknown.
void widen_ranges(Description& description, const Description& other);

}  // namespace sapwood
