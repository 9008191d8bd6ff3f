// Lines up text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sapwood::report {

/// Spells out the line breaks in a user's text, so that it cannot pass for a line of ours.
std::string on_one_line(std::string_view text);

/// A label, and its value in a second column.
std::string line(std::string_view label, std::string_view value);

/// A row's cells are ASCII, and are set to the right. Its last is a user's text: coming last, it needs no width, so it
/// may be of any length and script.
using TextRow = std::vector<std::string>;
std::string table_text(const std::vector<TextRow>& rows);

}  // namespace sapwood::report
