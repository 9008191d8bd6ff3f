// What each class, and so each row, counts for.
#pragma once

#include <vector>

#include "sapwood/data.hpp"
#include "sapwood/parameters.hpp"

namespace sapwood::budget {

/// As scikit-learn's "balanced": with these, all classes that have rows weigh the same, and the total stays.
std::vector<double> balanced_weights(const Dataset& data);
/// Those that `parameters` ask for. Empty if there are none.
std::vector<double> class_weights_of(const Dataset& data, const Parameters& parameters);
/// Each row's weight, times its class's unless `class_weights` is empty.
std::vector<double> importance_of(const Dataset& data, const std::vector<double>& class_weights);

}  // namespace sapwood::budget
