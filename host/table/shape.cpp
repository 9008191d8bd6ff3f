#include "host/table/shape.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace sapwood::tables {
namespace {

using RowList = std::vector<const SampleRow*>;

/// A title may well be longer than the rest of a short file, but its lines are mostly words, and often one cell.
std::size_t weight_of(const SampleRow& row) {
  const std::size_t numbers = row.cells.size() - row.count(CellKind::word) - row.count(CellKind::missing);
  return row.cells.size() == 1 && numbers == 0 ? 1 : 4 + 4 * std::min<std::size_t>(numbers, 3);
}

/// By the lower half of the rows, where no header is.
ColumnShape shape_of_column(const RowList& rows, std::size_t index) {
  std::array<std::size_t, 5> counts{};
  ColumnShape column;
  const std::string* usual = nullptr;
  for (const SampleRow* row : std::span(rows).subspan(rows.size() / 2)) {
    const CellKind kind = row->kinds[index];
    if (kind == CellKind::missing) continue;
    const std::size_t count = ++counts[static_cast<std::size_t>(kind)];
    if (count < counts[static_cast<std::size_t>(column.kind)] + (kind == CellKind::word ? 1 : 0)) continue;
    column.kind = kind;
    usual = &row->cells[index];
  }
  if (column.kind == CellKind::amount) column.unit = parse_amount(*usual)->unit;
  // Only a time of day, or a date that starts with its year, has one reading.
  const bool is_time = column.kind == CellKind::date && parse_time(*usual);
  if (is_time && (usual->find(':') <= 2 || usual->find_first_of("-/.") == 4)) column.unit = time_unit;
  return column;
}

}  // namespace

SampleRow::SampleRow(const Parser& parser, std::span<const Span> spans, std::size_t number)
    : line(number), starts_quoted(spans[0].begin != 0 && parser.view({spans[0].begin - 1, spans[0].begin}) == "\"") {
  for (const Span span : spans) kinds.push_back(kind_of(cells.emplace_back(tidy(parser.view(span)))));
  const bool names_column =
      cells[0].size() == 1 && filled() > 1 && parser.view({spans[0].end, spans[0].end + 1}) != " ";
  is_comment = (cells[0].starts_with('#') || cells[0] == "%") && !names_column && !is_missing(cells[0]);
}

std::size_t SampleRow::filled() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::size_t SampleRow::count(CellKind kind) const { return static_cast<std::size_t>(std::ranges::count(kinds, kind)); }

Shape::Shape(std::span<const SampleRow> sample) {
  const auto below_comments = std::ranges::find(sample, false, &SampleRow::is_comment);
  if (below_comments != sample.end()) sample = {below_comments, sample.end()};
  std::map<std::size_t, std::pair<std::size_t, RowList>> by_width;
  for (const SampleRow& row : sample) {
    by_width[row.cells.size()].first += weight_of(row);
    by_width[row.cells.size()].second.push_back(&row);
  }
  if (sample.empty()) return;
  const auto heaviest = std::ranges::max_element(by_width, {}, [](const auto& entry) { return entry.second.first; });
  RowList& usual = heaviest->second.second;
  weight = heaviest->second.first;
  rows = usual.size();
  for (std::size_t i = 0; i < heaviest->first; ++i) {
    numeric += columns.emplace_back(shape_of_column(usual, i)).kind != CellKind::word ? 1 : 0;
  }
  std::ranges::sort(usual, {}, &SampleRow::filled);
  filled = usual[(usual.size() - 1) / 2]->filled();

  // Equal lines count once, lest a header that is repeated seem to be a row.
  std::set<std::vector<std::string>> different;
  for (const SampleRow* row : usual) {
    if (numeric < columns.size() && compare(*row).words == 0) different.insert(row->cells);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].kind != CellKind::word) continue;
    for (const std::vector<std::string>& cells : different) ++columns[i].texts[cells[i]];
    if (2 * columns[i].texts.size() > different.size()) columns[i].texts.clear();
  }
}

bool Shape::fits(const SampleRow& row) const { return row.cells.size() >= filled && row.filled() <= columns.size(); }

Likeness Shape::compare(const SampleRow& row) const {
  Likeness likeness;
  for (std::size_t i = 0; i < std::min(columns.size(), row.cells.size()); ++i) {
    const ColumnShape& column = columns[i];
    if (row.kinds[i] == CellKind::missing) continue;
    ++likeness.filled;
    if (column.kind != CellKind::word) {
      ++(row.kinds[i] == column.kind || row.kinds[i] == CellKind::number ? likeness.numbers : likeness.words);
    } else if (!column.texts.empty()) {
      const auto text = column.texts.find(row.cells[i]);
      ++(text != column.texts.end() && text->second > 1 ? likeness.known : likeness.novel);
    }
  }
  return likeness;
}

}  // namespace sapwood::tables
