#include "host/table/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "sapwood/data.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t batch_cells = std::size_t{1} << 20;
constexpr std::string_view skip_advice = "--skip-bad-rows leaves such lines out";

/// Whether it has at least `least` of the header's `names`, and one of them in another column.
bool moves_names(const SampleRow& row, const NameIndex& names, std::size_t least) {
  std::set<std::size_t> found;
  bool has_moved = false;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const auto column = row.kinds[i] == CellKind::word ? names.find(row.cells[i]) : std::nullopt;
    if (column && found.insert(*column).second) has_moved = has_moved || *column != i;
  }
  return has_moved && found.size() >= least;
}

}  // namespace

RowFilter::RowFilter(Parser& parser, const TableLayout& layout, const NameIndex& names, const TableOptions& options,
                     const std::vector<Reading>& readings)
    : parser_(parser),
      layout_(layout),
      names_(names),
      options_(options),
      shape_(layout.shape),
      named_width_(layout.names.size()) {
  while (named_width_ > 0 && layout.names[named_width_ - 1].empty()) --named_width_;
  shape_.columns.resize(readings.size());
  starts_with_labels_ = readings[0] == Reading::texts || readings[0] == Reading::target;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (readings[i] == Reading::texts || readings[i] == Reading::skip) shape_.columns[i].kind = CellKind::word;
    if (shape_.columns[i].kind == CellKind::word) continue;
    probes_.resize(std::min<std::size_t>(probes_.size(), 1));
    probes_.push_back(i);
  }
}

bool RowFilter::looks_usual(std::span<const Span> cells) const {
  const std::size_t width = layout_.names.size();
  if (cells.size() < named_width_ || parser_.has_open_quote() || parser_.lacks_line_end()) return false;
  for (const Span extra : cells.subspan(std::min(width, cells.size()))) {
    if (!trim(parser_.view(extra)).empty()) return false;
  }
  for (const std::size_t column : probes_) {
    const std::string_view cell = column < cells.size() ? parser_.view(cells[column]) : "";
    if (!cell.empty() && is_digit(cell[cell[0] == '-' && cell.size() > 1 ? 1 : 0])) continue;
    const std::size_t reach = shape_.columns[column].kind == CellKind::number ? 2 : cell.size();
    if (std::ranges::none_of(trim(cell).substr(0, reach), is_digit) && !is_missing(trim(cell))) return false;
  }
  return layout_.above.size() == layout_.title_lines ||
         trim(parser_.view(cells[0])) != layout_.above[layout_.title_lines].cells[0];
}

std::string RowFilter::fault_of(const SampleRow& row) const {
  if (parser_.has_open_quote()) return "a quote is opened and not closed";
  const std::size_t width = layout_.names.size();
  if (row.filled() > width || (row.filled() != 0 && row.cells.size() < named_width_)) {
    std::string fault = fmt::format("the row has {}, but the {} has {}", count_text(row.cells.size(), "cell"),
                                    layout_.has_header ? "header" : "table", width);
    // Two lines that have run together hold more numbers than a row does, and a message holds fewer.
    const std::size_t numbers = row.cells.size() - row.count(CellKind::word);
    const bool is_split =
        numbers == layout_.shape.numeric || (row.filled() == width + 1 && numbers > layout_.shape.numeric);
    const bool runs_into_header =
        layout_.has_header && row.cells.back() == layout_.names.back() && !row.cells.back().empty();
    if (row.filled() <= width || !is_split || runs_into_header || row.is_comment || options_.rows_are_numbers ||
        options_.skip_bad_rows)
      return fault;
    throw Error(fmt::format(
        "{}, line {}: {}. Put quotes around a cell that holds the separator. If two lines have run together, {}",
        parser_.name(), row.line, fault, skip_advice));
  }
  const Likeness like = shape_.compare(row);
  const std::string& last = row.cells.back();
  const bool lacks_digit = !last.empty() && !parse_number(last) && parse_number(last + "0");
  if (parser_.lacks_line_end() && ((lacks_digit && like.words != 0) || !is_utf8(last)))
    return "its last cell is cut short";
  if (like.words == 0) return {};
  const std::string& first = *std::ranges::find_if_not(row.cells, &std::string::empty);
  if (is_summary(first)) return "it is a total";
  const bool is_message = like.is_surely_no_row() || (like.numbers + like.known == 0 && like.novel != 0);
  return is_message && (width > 1 || options_.rows_are_numbers) ? quote(first) + " is no row of numbers" : "";
}

bool RowFilter::leaves_out(const SampleRow& row) {
  const auto is_same = [&](const SampleRow& above) {
    return std::ranges::equal(std::span(above.cells).first(above.filled()), std::span(row.cells).first(row.filled()));
  };
  const auto again = static_cast<std::size_t>(std::ranges::find_if(layout_.above, is_same) - layout_.above.begin());
  // A row may equal a header of numbers, or the one name of a column of texts.
  const bool is_header = again >= layout_.title_lines && again < layout_.above.size() &&
                         row.count(CellKind::word) != 0 && (row.filled() > 1 || !probes_.empty());
  // Where there are no numbers to go by, a row's categories may be called what some columns are.
  const std::size_t least = shape_.compare(row).words != 0 ? 2 : layout_.names.size();
  if (!is_header && layout_.has_header && row.cells.size() == layout_.names.size() && moves_names(row, names_, least)) {
    throw Error(
        fmt::format("{}, line {}: the header comes again, with its columns in another order; give all rows one order",
                    parser_.name(), row.line));
  }
  const std::string fault = is_header ? "" : fault_of(row);
  if (!is_header && fault.empty()) return false;
  if (strays_.empty()) first_fault_ = fault;
  (is_header ? headers_ : strays_).push_back(row.line);
  if (again < layout_.above.size()) restarts_.push_back(row.line);
  return true;
}

bool RowFilter::read_batch(Batch& batch) {
  batch.width = layout_.names.size();
  batch.cells.clear();
  batch.lines.clear();
  std::vector<Span>& cells = batch.cells;
  while (cells.empty() || (batch.rows() < batch_rows && cells.size() < batch_cells &&
                           cells.back().end - cells[0].begin < max_row_bytes)) {
    if (cells.empty()) parser_.release();
    const std::size_t first = cells.size();
    const std::size_t line = parser_.next_row(layout_.dialect, cells);
    if (line == 0) break;
    const std::span<Span> row = std::span(cells).subspan(first);
    // In a table of one column, "" is how a missing value is written.
    const bool is_bare = parser_.is_bare() && (batch.width > 1 || row.size() > 1);
    if (!looks_usual(row) && leaves_out(SampleRow(parser_, row.first(std::min(row.size(), max_columns + 1)), line))) {
      cells.resize(first);
      continue;
    }
    if (++rows_ > max_rows) throw Error(fmt::format("{} has more rows than the limit of {}", parser_.name(), max_rows));
    if (!is_bare) {
      data_rows_ = rows_;
      ends_abruptly_ = parser_.lacks_line_end();
      totals_.watch(rows_, parser_.view(row[0]));
    }
    if (row.size() != batch.width) cells.resize(first + batch.width, {cells.back().end, cells.back().end});
    batch.lines.push_back(line);
  }
  if (batch.rows() != 0) batch.text = parser_.view({cells.front().begin, cells.back().end});
  return batch.rows() != 0;
}

void RowFilter::finish(Table& table, TableContext& context) {
  const std::size_t allowed = std::min(std::max<std::size_t>(3, parser_.lines() / 100), data_rows_);
  if (strays_.size() > allowed && !options_.skip_bad_rows) {
    throw Error(fmt::format("{}, line {}: {}. That goes for {} of {}, which is too many to pass over. {}{}",
                            parser_.name(), strays_[0], first_fault_, count_text(strays_.size(), "line"),
                            parser_.lines(), strays_.size() >= data_rows_ ? "Check the header and --separator; " : "",
                            skip_advice));
  }
  table.ends_abruptly = ends_abruptly_;
  if (ends_abruptly_) context.cut_line = table.lines.line_of(data_rows_ - 1);
  for (Column& column : table.columns) column.settle();

  const auto note = [&](const std::vector<std::size_t>& lines, std::string_view noun, const std::string& reason) {
    if (lines.empty()) return;
    table.notes.push_back(fmt::format("left out {}, {}line {}{}{}", count_text(lines.size(), noun),
                                      lines.size() > 1 ? "the first on " : "on ", lines[0], reason.empty() ? "" : ": ",
                                      reason));
    table.left_out.insert(table.left_out.end(), lines.begin(), lines.end());
  };
  std::vector<bool> keep(totals_.first(table, data_rows_, shape_.columns[0], starts_with_labels_), true);
  std::vector<std::size_t> totals;
  std::vector<std::size_t> bad;
  for (std::size_t row = keep.size(); row < data_rows_; ++row) totals.push_back(table.lines.line_of(row));
  for (const std::size_t row : context.bad_rows) {
    if (row >= keep.size()) continue;
    keep[row] = false;
    bad.push_back(table.lines.line_of(row));
  }
  note(strays_, "stray line", first_fault_);
  note(headers_, "repeated header", "");
  note(bad, "bad row", context.first_fault);
  note(totals, "total", "");
  if (rows_ != data_rows_)
    table.notes.push_back(fmt::format("left out {} at the end", count_text(rows_ - data_rows_, "empty row")));
  std::ranges::sort(table.left_out);
  table.restarts = restarts_;
  table.keep_rows(keep);
  if (table.ends_abruptly)
    table.notes.push_back(fmt::format("the last line, {}, has no line end, and may be cut short", context.cut_line));
  if (parser_.saw_stamps()) table.notes.emplace_back("passed over the terminal's times at the start of the lines");
}

}  // namespace sapwood::tables
