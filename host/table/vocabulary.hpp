// Turns a column of texts into class or category numbers.
#pragma once

#include <string>
#include <vector>

#include "host/table/column.hpp"

namespace sapwood::tables {

/// The different values of a text column. If all are numbers, 1 and 1.0 are one value, and NA is none.
struct Vocabulary {
  /// Numbers in rising order, each in its shortest spelling; otherwise texts in byte order.
  std::vector<std::string> names;
  /// Empty unless all are numbers.
  std::vector<double> numbers;
  /// The cells that hold a value.
  std::size_t cells = 0;
};

Vocabulary vocabulary_of(const Column& column);

/// The values that recode() found no name for.
struct Unknown {
  std::size_t cells = 0;
  const Text* first = nullptr;
};

/// Replaces each cell by the position of its value in `names`, and by `otherwise` if it is not there. Missing is NaN.
Unknown recode(Column& column, const std::vector<std::string>& names, float otherwise);

}  // namespace sapwood::tables
