// A classifier's figures for each class, and its confusion matrix, as text and as JSON.
#pragma once

#include "host/model/scorecard.hpp"
#include "host/report/text/json.hpp"

namespace sapwood::report {

/// A longer table keeps only its worst lines.
inline constexpr std::size_t most_table_lines = 40;
inline constexpr std::size_t worst_table_lines = 20;

/// Each starts with a blank line. `noun` is "row" or "window".
std::string classes_text(const Outcomes& outcomes, const Scorecard& card, const std::string& noun);
std::string confusion_text(const Outcomes& outcomes, const Scorecard& card, const std::string& noun);

/// The members `per_class`, `confusion` and `mistakes`.
Json classes_json(const Outcomes& outcomes, const Scorecard& card);

}  // namespace sapwood::report
