// Tells a decimal point from a decimal comma, in a table whose separator allows both.
#pragma once

#include <string>
#include <vector>

#include "host/table/batch.hpp"

namespace sapwood::tables {

/// The mark that the numbers in `columns` show, or 0 if none has a mark. Throws if it may as well group thousands.
char find_decimal_mark(const Batch& batch, const std::vector<std::size_t>& columns, char separator,
                       const std::string& file);

}  // namespace sapwood::tables
