// Lets a table's rows through, and leaves out and counts what plainly does not belong among them.
#pragma once

#include "host/table/layout.hpp"
#include "host/table/totals.hpp"

namespace sapwood::tables {

class RowFilter {
 public:
  RowFilter(Parser& parser, const TableLayout& layout, const NameIndex& names, const TableOptions& options,
            const std::vector<Reading>& readings);

  /// False at the end of the table.
  bool read_batch(Batch& batch);
  /// Settles the columns, takes out totals and the rows that they could not read, and says what was left out.
  void finish(Table& table, TableContext& context);

 private:
  /// A quick look, which nearly every row passes.
  [[nodiscard]] bool looks_usual(std::span<const Span> cells) const;
  /// Whether it is left out. Throws for one that is faulty, but may be meant as a row.
  bool leaves_out(const SampleRow& row);
  /// Why it is no row, or nothing.
  [[nodiscard]] std::string fault_of(const SampleRow& row) const;

  Parser& parser_;
  const TableLayout& layout_;
  const NameIndex& names_;
  const TableOptions& options_;
  /// Columns that are read as text, or not at all, may hold anything.
  Shape shape_;
  /// The first and the last column of numbers.
  std::vector<std::size_t> probes_;
  std::size_t named_width_;
  bool starts_with_labels_ = false;
  std::size_t rows_ = 0;
  /// Up to the last row that is more than bare separators.
  std::size_t data_rows_ = 0;
  bool ends_abruptly_ = false;
  Totals totals_;
  /// Lines.
  std::vector<std::size_t> strays_;
  std::vector<std::size_t> headers_;
  std::vector<std::size_t> restarts_;
  std::string first_fault_;
};

}  // namespace sapwood::tables
