// A few hundred rows of cells. They are read column by column, since the cells of a column look alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/table/records.hpp"

namespace sapwood::tables {

struct Batch {
  /// A copy of the text from the first cell to the last. The spans still count from where it was.
  std::string text;
  std::size_t width = 0;
  /// Row after row.
  std::vector<Span> cells;
  /// The line on which each row starts.
  std::vector<std::size_t> lines;

  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const Span span = cells[row * width + column];
    return {text.data() + (span.begin - cells[0].begin), span.end - span.begin};
  }
};

}  // namespace sapwood::tables
