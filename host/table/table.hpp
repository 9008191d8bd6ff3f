// The columns that were read from a file, and where each row was.
#pragma once

#include "host/table/column.hpp"
#include "host/table/options.hpp"

namespace sapwood::tables {

/// The line of the file on which each row starts.
class RowLines {
 public:
  void add(std::size_t row, std::size_t line);
  [[nodiscard]] std::size_t line_of(std::size_t row) const;

 private:
  /// Only the rows that do not follow on the line after the last.
  std::vector<std::pair<std::size_t, std::size_t>> jumps_;
};

struct Table {
  /// One for each of the file's columns. Those that were skipped hold nothing.
  std::vector<Column> columns;
  std::size_t rows = 0;
  RowLines lines;
  /// The lines that were left out, in order; and those of them that had stood above the rows too.
  std::vector<std::size_t> left_out;
  std::vector<std::size_t> restarts;
  /// Whether the last row has no line end, and so may be cut short.
  bool ends_abruptly = false;
  /// What a model should remember.
  TableForm form;
  std::vector<std::string> notes;

  /// Keeps the rows that `keep` marks. Rows past its end go too.
  void keep_rows(const std::vector<bool>& keep);
  /// Leaves out a row that breaks off, at the file's end or before a line that was left out, in a label that no other
  /// has, and that begins one of the `classes` or of the column's others. Without them, it names rare labels too.
  void drop_cut_labels(std::size_t target, const std::vector<std::string>& classes = {});
  /// Leaves out the rows that lack a target. Throws for an infinite one. A text column must hold class numbers.
  void drop_unlabelled(const std::vector<std::size_t>& targets);
  /// Throws for a weight that is missing, negative or infinite.
  std::vector<double> take_weights(std::size_t column);
};

}  // namespace sapwood::tables
