#include "host/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/table/dialect.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t sample_rows = 40;

void require_text(std::string_view start, const std::string& file) {
  if (start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF\x11\xE0") || start.starts_with("PAR1\x15")) {
    throw Error(fmt::format("{} is a workbook, a zip archive or a Parquet file; save the table as CSV", file));
  }
  if (start.starts_with("SAPW\1")) throw Error(fmt::format("{} is a model, where a table should be", file));
  // A serial port's first bytes may be noise, with a NUL or two.
  if (std::ranges::count(start.substr(0, start.find_last_not_of('\0')), '\0') * 4 > std::ssize(start)) {
    throw Error(fmt::format("{} is not UTF-8 text; name its encoding, as in --encoding utf-16", file));
  }
}

/// Passes Excel's "sep=;" or the head of an ARFF file, which set `separator`. Returns the names that the latter gives.
std::vector<std::string> read_declarations(Parser& parser, char& separator) {
  Parser ahead(open_bytes(parser.peek(1 << 16)));
  std::vector<Span> cells;
  while (ahead.next_row({' '}, cells) != 0 && (cells.empty() || ahead.view(cells[0]).find_first_of("%#") == 0))
    cells.clear();
  const std::string_view word = cells.empty() ? "" : ahead.view(cells[0]);
  const bool is_excel = word.starts_with("sep=") && cells.size() == 1 && word.size() <= 5;
  if (!is_excel && !is_one_of(word, {"@relation"})) return {};
  if (separator == 0 && word != "sep=") separator = is_excel ? word[4] : ',';
  std::vector<std::string> names;
  Span line;
  for (std::size_t i = 0; i < ahead.lines(); ++i) parser.next_line(line);
  cells.clear();
  for (; !is_excel && parser.next_row({' '}, cells) != 0 && !is_one_of(parser.view(cells[0]), {"@data"});
       cells.clear()) {
    if (cells.size() > 1 && is_one_of(parser.view(cells[0]), {"@attribute"}))
      names.push_back(tidy(parser.view(cells[1])));
  }
  if (!is_excel && trim(parser.peek(64)).starts_with('{'))
    throw Error(fmt::format("{} is a sparse ARFF file; save it with every value, as Weka's SparseToNonSparse does",
                            parser.name()));
  return names;
}

/// Where the rows start in a table with no header. One with a faulty cell is a row too, and reading it will say so.
std::size_t first_row(const Attempt& found, bool are_samples) {
  const auto is_row = [&](const SampleRow& row) {
    const Likeness like = found.shape.compare(row);
    if (row.is_comment)
      return like.words == 0 && (like.numbers != 0 || (row.cells[0].size() > 1 && row.cells[0][1] != ' '));
    return are_samples ? like.is_surely_row() : !like.is_surely_no_row();
  };
  const auto first =
      std::ranges::find_if(found.lines, [&](const auto& row) { return found.shape.fits(row) && is_row(row); });
  return static_cast<std::size_t>(first - found.lines.begin());
}

[[noreturn]] void refuse_headless(const Attempt& found, std::size_t first, const std::string& file) {
  const SampleRow& row = found.lines[std::min(first, found.lines.size() - 1)];
  if (first == 0 || found.lines[first - 1].is_comment) {
    throw Error(
        fmt::format("{}, line {}: this looks like data, not a header. Use --no-header and name the columns by "
                    "number, or --header if these are their names",
                    file, row.line));
  }
  const SampleRow& above = found.lines[first - 1];
  throw Error(fmt::format(
      "{}, line {}: the line has {}, but the rows below it have {}. If it is the header, give each column one "
      "name, put quotes around numbers that hold a comma, and check --separator. Or use --no-header, and name the "
      "columns by number",
      file, above.line, count_text(above.filled(), "cell"), found.shape.filled));
}

/// A title is words. Several lines of numbers may as well be rows, of this table or of another.
void require_title(std::span<const SampleRow> title, const Shape& shape, std::size_t below, const std::string& file) {
  const auto is_data = [&](const SampleRow& row) {
    return (shape.fits(row) && shape.compare(row).is_surely_row()) ||
           row.count(CellKind::number) >= std::max<std::size_t>(2, row.count(CellKind::word) + 1);
  };
  if (std::ranges::count_if(title, is_data) <= 3) return;
  throw Error(
      fmt::format("{}, line {}: this may be data, but the table starts on line {}, with another header or number of "
                  "cells. If the lines above that are a title, use --skip-rows {}",
                  file, std::ranges::find_if(title, is_data)->line, below, below - 1));
}

/// Passes the lines that the user says are a title, or that training passed if the names then follow.
void skip_rows(Parser& parser, std::size_t count, const Expectation& expected) {
  Span line;
  if (count == 0 && expected.trained && expected.trained->skip_rows != 0 && !expected.names.empty()) {
    Parser ahead(open_bytes(parser.peek(1 << 20)));
    while (ahead.next_line(line) && (ahead.lines() <= expected.trained->skip_rows || trim(ahead.view(line)).empty())) {
    }
    const bool has_names = ahead.view(line).find(expected.names[0]) != std::string_view::npos;
    if (has_names && expected.trained->header != false) count = expected.trained->skip_rows;
  }
  while (parser.lines() < count && parser.next_line(line)) parser.release();
}

/// The header's, or else "1", "2" and so on.
std::vector<std::string> names_of(const Attempt& found) {
  if (found.header) return found.header->names;
  std::vector<std::string> numbers;
  while (numbers.size() < found.shape.columns.size()) numbers.push_back(std::to_string(numbers.size() + 1));
  return numbers;
}

/// A word among the numbers of such a column is no sign of units or of a message.
void mark_categories(Attempt& found, const Expectation& expected) {
  if (expected.categories.empty()) return;
  const NameIndex names(names_of(found));
  for (const auto& [name, categories] : expected.categories) {
    const std::size_t column = names.find(name).value_or(SIZE_MAX);
    if (column >= found.shape.columns.size()) continue;
    found.shape.columns[column].kind = CellKind::word;
    for (const std::string& category : categories) found.shape.columns[column].texts[category] += 2;
  }
}

/// Settles the header, and returns where the header starts among the lines, and where the rows do.
std::pair<std::size_t, std::size_t> take_header(Attempt& found, const TableOptions& options,
                                                const Expectation& expected, std::optional<bool> trained,
                                                const std::string& file) {
  const bool may_lack_header = options.rows_are_numbers || trained == false;
  if (found.header && trained == false) {
    const Likeness like = found.header->likeness;
    if (like.numbers + like.known != 0 || is_failed_reading(found.lines[found.header->at])) found.header.reset();
  }
  if (options.header == false) found.header.reset();
  mark_categories(found, expected);
  const std::size_t first = first_row(found, options.rows_are_numbers);
  if (!found.header && (options.header ? *options.header : trained == true) && first < found.lines.size()) {
    found.header = {first, found.lines[first].cells, 0, {}};
  }
  if (!found.header && !options.header && !may_lack_header) refuse_headless(found, first, file);
  const std::size_t top = found.header ? found.header->at : first;
  std::size_t end = std::min(top + (found.header ? 1 : 0), found.lines.size());
  if (end < found.lines.size() &&
      (options.units_row || repeats_units(found.lines[end], names_of(found), expected.trained)))
    ++end;
  for (; found.header && end < std::min(top + 4, found.lines.size()) && found.shape.filled > 1; ++end) {
    const Likeness like = found.shape.compare(found.lines[end]);
    const bool is_units =
        like.words != 0 && like.known == 0 && holds_units(found.lines[end]) && like.numbers < like.words;
    if (!found.shape.fits(found.lines[end]) || !(like.is_surely_no_row() || is_units)) break;
  }
  return {top, end};
}

}  // namespace

TableLayout read_layout(Parser& parser, const TableOptions& given, const Expectation& expected) {
  TableOptions options = given;
  require_text(parser.peek(1024), parser.name());
  skip_rows(parser, options.skip_rows, expected);
  TableLayout layout;
  layout.names = read_declarations(parser, options.separator);
  if (!layout.names.empty()) {
    options.header = false;
    options.missing.emplace_back("?");  // ARFF's, in columns of texts too
  }
  const std::optional<bool> trained = expected.trained && !options.header ? expected.trained->header : std::nullopt;
  Attempt found = best_attempt(parser, options, expected, options.rows_are_numbers || trained == false);
  if (options.rows_are_numbers && found.shape.numeric == 0) return layout;
  if (found.lines.empty()) throw Error(fmt::format("{} is empty: it has no header and no rows", parser.name()));
  if (found.shape.columns.size() > max_columns) {
    throw Error(fmt::format("{} has more columns than the limit of {}", parser.name(), max_columns));
  }
  const auto [top, end] = take_header(found, options, expected, trained, parser.name());
  layout.has_header = found.header || !layout.names.empty();
  if (layout.names.empty()) layout.names = names_of(found);
  for (const std::string& name : layout.names) {
    if (!is_utf8(name))
      require_utf8(name, fmt::format("{}, line {}", parser.name(), found.header ? found.lines[top].line : 1));
  }

  std::vector<Span> cells;
  while (end != 0 && parser.lines() < found.lines[end - 1].line && parser.next_row(found.dialect, cells) != 0)
    cells.clear();
  for (std::size_t i = 0; i < found.lines.size() && layout.sample.size() < sample_rows; ++i) {
    SampleRow& line = found.lines[i];
    const bool is_row = i >= end && found.shape.fits(line) && !found.shape.compare(line).is_surely_no_row();
    if (!is_row && (i >= end || (i < top && line.is_comment))) continue;
    (is_row ? layout.sample : layout.above).push_back(std::move(line));
    if (i < top) ++layout.title_lines;
  }
  if (layout.title_lines != 0 && top < found.lines.size()) {
    if (!options.rows_are_numbers && !options.skip_bad_rows) {
      require_title(std::span(layout.above).first(layout.title_lines), found.shape, found.lines[top].line,
                    parser.name());
    }
    layout.notes.push_back(
        fmt::format("passed over {} above the table, as a title", count_text(layout.title_lines, "line")));
  }
  if (const std::size_t taken = top + (options.units_row ? 2 : 1); found.header && end > taken) {
    layout.notes.push_back(
        fmt::format("passed over {} below the header, as units or more names", count_text(end - taken, "line")));
  }
  if (found.header && found.shape.numeric == 0 && !layout.sample.empty() && !expected.trained &&
      found.shape.compare(layout.sample[0]).novel == layout.names.size()) {
    layout.notes.push_back(fmt::format("line {} shares no text with the rows below it; if it is none, use --units-row",
                                       layout.sample[0].line));
  }
  layout.dialect = found.dialect;
  layout.shape = std::move(found.shape);
  return layout;
}

}  // namespace sapwood::tables
