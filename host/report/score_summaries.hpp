// The summaries of an evaluation and of a cross-validation. docs/evaluation.md has the fields.
#pragma once

#include "host/model/outcomes.hpp"
#include "host/report/summaries.hpp"

namespace sapwood::report {

/// `noun` is "row" or "window". `stages` may be null. Throws Error if no row has weight.
Summary evaluation_summary(const Outcomes& outcomes, const std::string& noun, const std::vector<Metrics>* stages);

/// `summary`, which may be empty, with the scores of the folds and the groups.
Summary with_cross_validation(const Summary& summary, const CrossValidation& result, const std::string& noun);

}  // namespace sapwood::report
