#include "host/report/text/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sapwood::report {

std::string on_one_line(std::string_view text) {
  std::string shown;
  for (const char c : text) shown += c == '\n' ? "\\x0A" : std::string(1, c);
  return shown;
}

std::string line(std::string_view label, std::string_view value) {
  return fmt::format("{:<13} {}\n", label, on_one_line(value));
}

std::string table_text(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths(rows.at(0).size() - 1);
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  // Many columns stand closer, so that 26 classes fit a terminal.
  const std::size_t gap = widths.size() > 12 ? 1 : 2;
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) text += fmt::format("{:>{}}", row[at], widths[at] + gap);
    if (!row.back().empty()) text += "  ";
    text += on_one_line(row.back()) + '\n';
  }
  return text;
}

}  // namespace sapwood::report
