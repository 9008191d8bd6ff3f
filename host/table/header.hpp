// Tells which of the lines above a table's rows name its columns.
#pragma once

#include "host/table/names.hpp"
#include "host/table/options.hpp"
#include "host/table/shape.hpp"

namespace sapwood::tables {

struct Header {
  /// Its position among the lines, and the names that it gives.
  std::size_t at = 0;
  std::vector<std::string> names;
  /// How many of those were expected.
  std::size_t expected = 0;
  Likeness likeness;
};

/// Nothing if every line that fits `shape` looks like data. With `must_have_words`, names stand above numbers.
std::optional<Header> find_header(std::span<const SampleRow> lines, const Shape& shape, const NameIndex& expected,
                                  bool must_have_words);

/// Whether it is a line of units, by their spelling.
bool holds_units(const SampleRow& line);
/// Whether a line of words, like ovf,ovf, stands for a row, and is no part of the header.
bool is_failed_reading(const SampleRow& line);

/// A model keeps the cells of --units-row, so as to tell that row from a clean file's first.
void remember_units(const SampleRow& line, const std::vector<std::string>& names, TableForm& form);
bool repeats_units(const SampleRow& line, const std::vector<std::string>& names, const std::optional<TableForm>& form);

}  // namespace sapwood::tables
