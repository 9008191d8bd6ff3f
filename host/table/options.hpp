// What the user may say about how a table is saved, and the sizes beyond which one is refused.
#pragma once

#include "host/model/description.hpp"

namespace sapwood::tables {

struct TableOptions : TableForm {
  /// A promise that the rows are a sensor's samples: mostly numbers, which a program wrote. They then need no header.
  bool rows_are_numbers = false;
  bool units_row = false;
  bool skip_bad_rows = false;
  /// Reading takes two threads, unless this is 1.
  unsigned threads = 0;
};

inline constexpr std::size_t max_columns = 1'000'000;
inline constexpr std::size_t max_row_bytes = std::size_t{64} << 20;
/// The different texts of one column.
inline constexpr std::size_t max_texts = 65535;

}  // namespace sapwood::tables
