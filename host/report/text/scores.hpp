// How scores are named and written.
#pragma once

#include <string>
#include <string_view>

namespace sapwood::report {

/// Like "91.3%". Only 0 and 1 themselves are shown as 0% and 100%.
std::string percent(double share);
/// Like "0.9130", or "0.99996" where four places would make it perfect, or "48213.5".
std::string score_text(double score);

/// These take a metric's name as a budget's record has it, such as "log_loss" or "class-weighted accuracy".
bool is_a_loss(std::string_view metric);
bool is_a_share(std::string_view metric);
/// Like "Log loss" or "R²".
std::string title_of(std::string_view metric);

/// Like "always saying ok gets 99.6%". A regressor has no `label`.
std::string baseline_text(std::string_view metric, double score, std::string_view label);

}  // namespace sapwood::report
