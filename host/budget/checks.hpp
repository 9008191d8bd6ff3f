// Refuses bad rows before the search copies and indexes them. check_search() in budget.hpp refuses bad options.
#pragma once

#include "host/budget/problem.hpp"
#include "host/core/error.hpp"

namespace sapwood::budget {

/// Throws Error.
void check_rows(const Problem& problem);

/// The kinds to which all of the user's settings apply. Throws Error if there is none.
std::vector<Kind> allowed_kinds(const SearchOptions& options, std::optional<Task> task);

}  // namespace sapwood::budget
