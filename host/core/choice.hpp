// Tables of the names that users write for a value. A hyphen and an underscore count as the same.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "host/core/error.hpp"

namespace sapwood {

template <class Value>
struct Choice {
  Value value;
  const char* name;
};

inline std::string underscored(std::string_view text) {
  std::string result(text);
  std::ranges::replace(result, '-', '_');
  return result;
}

/// The entry whose `name` is `text`. Throws Error, with the list of names.
template <class Entry, std::size_t Count>
const Entry& choose(std::string_view text, const Entry (&entries)[Count]) {
  std::vector<const char*> names;
  for (const Entry& entry : entries) {
    if (underscored(entry.name) == underscored(text)) return entry;
    names.push_back(entry.name);
  }
  throw Error(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
}

template <class Value, std::size_t Count>
const char* name_in(const Choice<Value> (&choices)[Count], Value value) {
  return std::ranges::find(choices, value, &Choice<Value>::value)->name;
}

}  // namespace sapwood
