// An isolation model within a budget. Random cuts waste a small budget, so its trees are boosted against made-up
// anomalies instead, by the search for classifiers. docs/alarms.md has the method.
#pragma once

#include "host/budget/problem.hpp"

namespace sapwood::budget {

/// Throws Error for options that such a search cannot keep.
void check_anomaly_search(const SearchOptions& options);

/// `budget` names a layout. All rows are normal. Both throw Error.
BudgetedFit solve_anomalies(const Dataset& data, const Description& description, const Budget& budget,
                            const SearchOptions& options);
BudgetedFit solve_anomalies(WindowProblem windows, const Description& description, const Budget& budget,
                            const SearchOptions& options);

}  // namespace sapwood::budget
