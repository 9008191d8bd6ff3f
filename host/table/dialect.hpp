// Finds how a file's lines are cut into cells, by trying each dialect on the first of them.
#pragma once

#include "host/table/header.hpp"
#include "host/table/layout.hpp"

namespace sapwood::tables {

/// The file's first lines, as one dialect has them.
struct Attempt {
  Dialect dialect;
  std::vector<SampleRow> lines{};
  Shape shape{};
  std::optional<Header> header{};
};

/// The one whose shape explains the lines best. With `needs_words`, a header has names above numbers.
Attempt best_attempt(Parser& parser, const TableOptions& options, const Expectation& expected, bool needs_words);

}  // namespace sapwood::tables
