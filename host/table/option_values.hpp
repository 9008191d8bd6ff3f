// Reads the values of the options on how a table is saved, for the command and Python. Each throws Error.
#pragma once

#include <string>

namespace sapwood::tables {

/// One character, or the word tab or space.
char parse_separator(const std::string& text);
char parse_decimal(const std::string& text);
/// `decimal` is 0 if that mark is not given.
char parse_thousands(const std::string& text, char decimal);

}  // namespace sapwood::tables
