// Tables of the names that users write for a value.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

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

/// Like "tree, forest, boost".
template <class Entry, std::size_t Count>
std::string names_in(const Entry (&entries)[Count], const char* between = ", ") {
  std::string names;
  for (const Entry& entry : entries) names.append(names.empty() ? "" : between).append(entry.name);
  return names;
}

/// The entry whose `name` is `text`. Throws Error, with the list of names.
template <class Entry, std::size_t Count>
const Entry& choose_exactly(std::string_view text, const Entry (&entries)[Count]) {
  const Entry* found = std::ranges::find(entries, text, &Entry::name);
  if (found == std::end(entries)) throw Error("'" + std::string(text) + "' is not one of " + names_in(entries));
  return *found;
}

/// The same, but a hyphen and an underscore count as the same.
template <class Entry, std::size_t Count>
const Entry& choose(std::string_view text, const Entry (&entries)[Count]) {
  for (const Entry& entry : entries) {
    if (underscored(entry.name) == underscored(text)) return entry;
  }
  return choose_exactly(text, entries);
}

template <class Value, std::size_t Count>
const char* name_in(const Choice<Value> (&choices)[Count], Value value) {
  return std::ranges::find(choices, value, &Choice<Value>::value)->name;
}

}  // namespace sapwood
