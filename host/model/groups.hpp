// Rows that belong together, such as one person's or one machine's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sapwood {

/// Both are empty if the rows are not grouped.
struct Groups {
  /// For each row, an index into `names`.
  std::vector<std::uint32_t> numbers;
  std::vector<std::string> names;
};

}  // namespace sapwood
