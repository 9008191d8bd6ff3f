// Finds the rows at a table's end that only sum up the others.
#pragma once

#include <array>

#include "host/table/shape.hpp"
#include "host/table/table.hpp"

namespace sapwood::tables {

/// Whether it is a word like Total, Sum or Mean.
bool is_summary(std::string_view cell);

class Totals {
 public:
  /// Sees each row's first cell go by. Rows count from 1.
  void watch(std::size_t row, std::string_view start) {
    if (!start.empty() && static_cast<unsigned char>(start[0]) <= '9') return;
    starts_[row % starts_.size()].first = row;
    starts_[row % starts_.size()].second = start;
  }
  /// The first of the rows before `end` that are totals or a footer, counted from 0; `end` if there are none. If the
  /// first column `holds_labels`, Total may be one of them.
  std::size_t first(Table& table, std::size_t end, const ColumnShape& first_column, bool holds_labels) const;

 private:
  /// The last rows that start with a word or with nothing.
  std::array<std::pair<std::size_t, std::string>, 4> starts_;
};

}  // namespace sapwood::tables
