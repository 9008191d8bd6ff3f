// Decides whether a predictor returns its classes' labels or their numbers.
#pragma once

#include <cstdint>

#include "host/model/description.hpp"

namespace sapwood {

/// What NAME_predict returns for each class: its label if all labels are whole numbers, otherwise its number.
std::vector<std::int32_t> class_values(const Description& description);

}  // namespace sapwood
