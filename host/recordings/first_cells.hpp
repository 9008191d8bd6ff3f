// What the first cells of a column show about it.
#pragma once

#include "host/table/reader.hpp"

namespace sapwood::recordings {

/// What most of them are: doubles, times or texts; or `target`, which takes either, if all are empty.
tables::Reading reading_for(const tables::TableLayout& layout, std::size_t column);

bool seldom_changes(const tables::TableLayout& layout, std::size_t column);

/// Throws if a few names take turns, like ACC and GYR: the rows are then the samples of several sensors.
void refuse_turns(const tables::TableReader& reader, std::size_t column);

/// Throws for one column with decimal commas. It looks like two of whole numbers, but for cells like "-0,25" or "3,07".
void refuse_split_decimals(const tables::TableReader& reader);

/// Throws for cells like "ACC 0.5" or "12:00:01 > 0.5", whose channel would be lost with the text or the time.
void refuse_number_after_text(const tables::TableReader& reader, std::size_t column);

}  // namespace sapwood::recordings
