#include "host/recordings/first_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/core/error.hpp"
#include "host/table/cell.hpp"
#include "host/timeline/column_names.hpp"

namespace sapwood::recordings {
namespace {

using tables::Reading;

/// Those that are not missing.
std::vector<std::string> first_cells(const tables::TableLayout& layout, std::size_t column) {
  std::vector<std::string> cells;
  for (const tables::SampleRow& row : layout.sample) {
    if (column < row.cells.size() && !tables::is_missing(row.cells[column])) cells.push_back(row.cells[column]);
  }
  return cells;
}

std::size_t count_changes(const std::vector<std::string>& cells) {
  std::size_t changes = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) changes += cells[i] != cells[i - 1] ? 1 : 0;
  return changes;
}

}  // namespace

Reading reading_for(const tables::TableLayout& layout, std::size_t column) {
  std::size_t numbers = 0;
  std::size_t times = 0;
  std::size_t words = 0;
  for (const std::string& cell : first_cells(layout, column)) {
    const tables::CellKind kind = tables::kind_of(cell);
    const bool is_number = kind == tables::CellKind::number || kind == tables::CellKind::amount;
    ++(is_number ? numbers : tables::parse_time(cell) ? times : words);
  }
  if (numbers + times + words == 0) return Reading::target;
  if (words > numbers + times) return Reading::texts;
  return times > numbers ? Reading::times : Reading::doubles;
}

bool seldom_changes(const tables::TableLayout& layout, std::size_t column) {
  return 4 * count_changes(first_cells(layout, column)) <= layout.sample.size();
}

void refuse_turns(const tables::TableReader& reader, std::size_t column) {
  const tables::TableLayout& layout = reader.layout();
  const timeline::Hint hint = timeline::hint_of(layout.names[column]);
  const bool holds_names = hint == timeline::Hint::identifier || hint == timeline::Hint::recording ||
                           reading_for(layout, column) == Reading::texts;
  if (!holds_names || layout.sample.size() < 20 || seldom_changes(layout, column)) return;
  const std::vector<std::string> cells = first_cells(layout, column);
  const std::set<std::string> names(cells.begin(), cells.end());
  if (3 * names.size() > count_changes(cells)) return;
  throw Error(fmt::format(
      "{}: in the column {}, values like {} and {} take turns, as if the rows came from several sensors. Give each "
      "sensor "
      "its own columns, or sort the rows by that column and give it to --recording. If the rows are one sensor's, "
      "give it to --ignore or --channel",
      reader.file(), tables::quote(layout.names[column]), tables::quote(*names.begin()),
      tables::quote(*names.rbegin())));
}

void refuse_split_decimals(const tables::TableReader& reader) {
  const tables::TableLayout& layout = reader.layout();
  if (layout.has_header || layout.dialect.separator != ',') return;
  const auto is_digits = [](std::string_view cell) {
    return !cell.empty() && std::ranges::all_of(cell, tables::is_digit);
  };
  const auto is_padded = [](std::string_view cell) { return cell.size() > 1 && cell[0] == '0'; };
  const tables::SampleRow* telling = nullptr;
  for (const tables::SampleRow& row : layout.sample) {
    const std::string_view whole = std::string_view(row.cells[0]).substr(row.cells[0].starts_with('-') ? 1 : 0);
    if (row.cells.size() != 2 || !is_digits(whole) || is_padded(whole) || !is_digits(row.cells[1])) return;
    if (telling == nullptr && (row.cells[0] == "-0" || is_padded(row.cells[1]))) telling = &row;
  }
  if (telling == nullptr) return;
  throw Error(
      fmt::format("{}, line {}: '{},{}' may be one number, or two. For one, use --separator ';' --decimal ','; for "
                  "two, --separator ','",
                  reader.file(), telling->line, telling->cells[0], telling->cells[1]));
}

void refuse_number_after_text(const tables::TableReader& reader, std::size_t column) {
  const tables::TableLayout& layout = reader.layout();
  const Reading reading = reading_for(layout, column);
  if (reading != Reading::texts && reading != Reading::times) return;
  std::vector<std::string> numbers;
  std::string example;
  for (const std::string& cell : first_cells(layout, column)) {
    const std::size_t mark = cell.find_last_of(reading == Reading::times ? " >" : " >=:");
    if (mark == cell.npos || !tables::parse_number(cell.substr(mark + 1), {})) continue;
    numbers.push_back(cell.substr(mark + 1));
    if (example.empty()) example = cell;
  }
  if (4 * count_changes(numbers) <= layout.sample.size()) return;
  throw Error(fmt::format(
      "{}: the column {} has a number after other text, as in {}. If that is a channel, remove the text or put a "
      "separator after it; otherwise give the column to --ignore",
      reader.file(), tables::quote(layout.names[column]), tables::quote(example)));
}

}  // namespace sapwood::recordings
