// Reads a table in one pass, so that it may come from a pipe. docs/tables.md has the rules.
#pragma once

#include "host/table/row_filter.hpp"

namespace sapwood::tables {

class TableReader {
 public:
  /// Reads up to the first row of data. open_bytes() makes a source of text in memory.
  TableReader(Source source, TableOptions options, Expectation expected = {});

  [[nodiscard]] const std::string& file() const { return parser_.name(); }
  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const { return index_.find(name); }
  /// Like find(), but throws with the likely cause. `purpose` says what the column is for, as in "for --target".
  [[nodiscard]] std::size_t require(std::string_view name, std::string_view purpose) const;
  [[noreturn]] void refuse_duplicate(std::string_view name) const;

  /// Reads all rows, with a Reading for each column. `names` are the model's for the columns, which give their units.
  Table read(const std::vector<Reading>& readings, const std::vector<std::string>& names);

 private:
  /// `take` may run on another thread.
  void read_batches(RowFilter& filter, const std::function<void(const Batch&)>& take);
  /// Settles the marks that `batch` shows, or leaves the decimal mark 0.
  void find_marks(const Batch& batch, const std::vector<std::size_t>& columns, NumberFormat& format,
                  TableForm& form) const;

  TableOptions options_;
  Expectation expected_;
  std::vector<std::string> notes_;
  Parser parser_;
  TableLayout layout_;
  NameIndex index_;
};

}  // namespace sapwood::tables
