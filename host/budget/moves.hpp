// Where the search starts, and the steps that it can take from one configuration to another.
#pragma once

#include <span>

#include "host/budget/configuration.hpp"
#include "host/budget/validation.hpp"

namespace sapwood::budget {

/// For each kind that the user's options allow, a configuration whose smallest model is as small as can be. It does not
/// depend on the limits. Throws Error if there is no such kind.
std::vector<Configuration> least_configurations(const Problem& problem);

/// For those of `least` that are worth trying, a configuration that suits the budget and the metric.
std::vector<Configuration> first_configurations(const Problem& problem, const Validation& validation,
                                                const std::vector<Configuration>& least);

using Move = void (*)(const Problem& problem, Configuration& configuration);
/// Those that help most often come first.
std::span<const Move> all_moves();

}  // namespace sapwood::budget
