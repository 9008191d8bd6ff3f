// Finds the table in a file's first lines. It is the long run of lines of one shape; above it are its header and a
// title.
#pragma once

#include "host/table/names.hpp"
#include "host/table/options.hpp"
#include "host/table/shape.hpp"

namespace sapwood::tables {

struct TableLayout {
  Dialect dialect;
  Shape shape;
  /// Empty for a column with no name. Without a header: "1", "2" and so on.
  std::vector<std::string> names;
  bool has_header = true;
  /// The lines above the rows, but for comments. The header's come after the title's.
  std::vector<SampleRow> above;
  std::size_t title_lines = 0;
  /// The first rows of data. With `rows_are_numbers`, a file that has none gets an empty layout, and no error.
  std::vector<SampleRow> sample;
  std::vector<std::string> notes;
};

/// What is known of a table before it is opened.
struct Expectation {
  /// Some names that the header should hold.
  std::vector<std::string> names{};
  /// For a model: the form of its training table. It decides only what the options and the file leave open.
  std::optional<TableForm> trained{};
  /// The columns that hold categories, whatever their cells look like, each with those that a model knows.
  std::map<std::string, std::vector<std::string>> categories{};
};

/// Leaves `parser` at the first row of data.
TableLayout read_layout(Parser& parser, const TableOptions& given, const Expectation& expected);

}  // namespace sapwood::tables
