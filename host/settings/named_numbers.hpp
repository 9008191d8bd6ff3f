// Reads lists like "idle=1,hot=2.5", whose names are a user's labels or columns and so may hold any character.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sapwood::values {

struct NamedNumber {
  /// Of the name, among those that are known.
  std::size_t position;
  double number;
};

/// Throws Error, with what was `expected`, unless the text has the form NAME=NUMBER,...
void check_named_numbers(std::string_view text, std::string_view expected);

/// `text` has passed check_named_numbers(). Throws Error for a name that is none of `names`, which are `what`.
std::vector<NamedNumber> read_named_numbers(std::string_view text, const std::vector<std::string>& names,
                                            std::string_view what);

}  // namespace sapwood::values
