// Where the search starts, and the steps that it can take from one recipe to another.
#pragma once

#include <span>

#include "host/budget/recipe.hpp"

namespace sapwood::budget {

/// For each kind that the user's options allow, a recipe whose smallest model is as small as can be. It does not
/// depend on the limits. Throws Error if there is no such kind.
std::vector<Recipe> least_recipes(const Problem& problem);

/// For those of `least` that are worth trying, a recipe that suits the budget.
std::vector<Recipe> first_recipes(const Problem& problem, const std::vector<Recipe>& least);

using Move = void (*)(const Problem& problem, Recipe& recipe);
/// Those that help most often come first.
std::span<const Move> all_moves();

}  // namespace sapwood::budget
