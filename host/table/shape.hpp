// The shape that a table's rows share: their width, and the kind of cell in each column. It tells rows from other
// lines.
#pragma once

#include <map>
#include <span>

#include "host/table/cell.hpp"
#include "host/table/parser.hpp"

namespace sapwood::tables {

struct SampleRow {
  SampleRow(const Parser& parser, std::span<const Span> spans, std::size_t number);

  /// Less the empty cells at the end.
  [[nodiscard]] std::size_t filled() const;
  [[nodiscard]] std::size_t count(CellKind kind) const;

  std::size_t line;
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;
  bool starts_quoted;
  /// Whether it starts with # or MATLAB's %, and that is not a column's whole name. It may be a row all the same.
  bool is_comment;
};

/// How a line's cells compare with their columns.
struct Likeness {
  /// In the columns of numbers, amounts or dates: cells of that kind, and others.
  std::size_t numbers = 0;
  std::size_t words = 0;
  /// In the columns of texts that repeat: texts that other rows have too, and others.
  std::size_t known = 0;
  std::size_t novel = 0;
  std::size_t filled = 0;

  [[nodiscard]] bool is_surely_row() const { return words == 0 && numbers + known + (numbers != 0 ? 1 : 0) > novel; }
  /// One faulty cell among others does not make a line something else than a row.
  [[nodiscard]] bool is_surely_no_row() const {
    return numbers + known == 0 && words != 0 && (words > 1 || filled == 1);
  }
};

struct ColumnShape {
  /// That of most cells. With none but missing ones, `word`.
  CellKind kind = CellKind::word;
  /// That of a usual cell.
  std::string unit;
  /// The different rows that have each text. Empty unless the column's texts repeat.
  std::map<std::string, std::size_t> texts;
};

struct Shape {
  Shape() = default;
  explicit Shape(std::span<const SampleRow> sample);

  [[nodiscard]] bool fits(const SampleRow& row) const;
  [[nodiscard]] Likeness compare(const SampleRow& row) const;

  std::vector<ColumnShape> columns;
  /// The cells of a usual row, less the empty ones at its end.
  std::size_t filled = 0;
  /// The columns that hold no words.
  std::size_t numeric = 0;
  /// The rows of this width, and the same with more weight for those that hold numbers.
  std::size_t rows = 0;
  std::size_t weight = 0;
};

}  // namespace sapwood::tables
