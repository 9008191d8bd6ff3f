#include "host/table/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

bool is_total(std::string_view cell) {
  return is_one_of(folded(cell.substr(0, cell.find(':'))),
                   {"total",  "totals", "grand total", "subtotal", "summe", "gesamt", "gesamtsumme", "totale",
                    "totaal", "totalt", "somme",       "suma",     "soma",  "summa",  "razem",       "toplam",
                    "итого",  "всего",  "合计",        "总计",     "合計",  "합계"});
}

/// One of the table's last rows, which may be a total.
struct LastRow {
  std::size_t row;
  /// Its first cell; "0" if that is a number, or a text that other rows have too.
  std::string start;
  bool is_named;
  /// The columns in which it sums up the rows above, less those in which it does not. Three either way settle it.
  int votes = 0;
  bool has_numbers = false;
};

/// A row that is named as a summary may hold a rounded sum or mean. Any other must hold the very sum, and one that is
/// no usual value: in a column of -1, 0 and 1, that happens by chance.
void vote_on_sums(const std::vector<double>& values, std::span<LastRow> rows) {
  double sum = 0;
  double count = 0;
  std::size_t at = 0;
  for (LastRow& last : rows) {
    if (last.row >= values.size()) return;
    for (; at < last.row; ++at) {
      sum += std::isnan(values[at]) ? 0 : values[at];
      count += std::isnan(values[at]) ? 0 : 1;
    }
    const double value = values[at];
    const auto is_near = [&](double total, double part) {
      return std::abs(total - value) <= part * std::abs(total) && std::isfinite(total);
    };
    const bool sums_up = last.is_named ? is_near(sum, 1e-2) || is_near(sum / count, 1e-2)
                                       : is_near(sum, 1e-4) && sum != 0 && std::ranges::count(values, value) == 1;
    if (std::isnan(value)) continue;
    last.has_numbers = true;
    if (std::abs(last.votes) < 3) last.votes += sums_up && count > 1 ? 1 : -1;
  }
}

}  // namespace

/// The further words may as well be categories.
bool is_summary(std::string_view cell) {
  return is_total(cell) || is_one_of(folded(cell.substr(0, cell.find(':'))),
                                     {"sum", "mean", "average", "avg", "median", "min", "max", "count", "std", "sd",
                                      "stdev", "mittelwert", "moyenne", "promedio", "平均"});
}

std::size_t Totals::first(Table& table, std::size_t end, const ColumnShape& first_column, bool holds_labels) const {
  std::vector<LastRow> rows;
  for (std::size_t row = std::max(end, starts_.size() + 2) - starts_.size(); row < end; ++row) {
    const auto& [number, cell] = starts_[(row + 1) % starts_.size()];
    std::string start = number == row + 1 ? tidy(cell) : "0";
    const auto usual = first_column.texts.find(start);
    const auto repeats = [&](const Text& text) { return text.count > 1 && text.text == start; };
    if ((usual != first_column.texts.end() && usual->second > 1) ||
        std::ranges::any_of(table.columns[0].texts(), repeats))
      start = "0";
    rows.push_back({row, start, is_summary(start)});
  }
  for (const Column& column : table.columns) {
    if (std::ranges::all_of(rows, [](const LastRow& last) { return std::abs(last.votes) == 3; })) break;
    if (column.texts().empty() || parse_number(column.texts().back().text, column.format()))
      vote_on_sums(column.numbers(), rows);
  }
  // From the end upwards: a footer, which is words alone; then a run of summaries, or one row that has no such name.
  std::size_t below = rows.size();
  while (below != 0 && rows[below - 1].start != "0" && !rows[below - 1].is_named && !rows[below - 1].has_numbers)
    --below;
  if (below == 0 || (below != rows.size() && !rows[below - 1].has_numbers)) return end;
  std::size_t first = below;
  while (first != 0 && rows[first - 1].is_named) --first;
  for (const LastRow& last : std::span(rows).subspan(first, below - first)) {
    if (last.votes > 0 || (is_total(last.start) && !holds_labels)) return rows[first].row;
  }
  if (first != below) {
    table.notes.push_back(fmt::format("line {} starts with {}, but is taken as a row, since its numbers are no sums",
                                      table.lines.line_of(rows[first].row), quote(rows[first].start)));
  }
  if (first != below || first < 2) return end;
  // Numbers alone add up by chance in a short table, and in every row of one that doubles.
  const LastRow& last = rows[first - 1];
  const bool is_telling = last.start != "0" ? last.row >= 4 : last.row >= 10 && rows[first - 2].votes <= 0;
  return is_telling && last.votes > (last.start.empty() ? 0 : 1) ? last.row : end;
}

}  // namespace sapwood::tables
