// How counts, sizes and lists read in messages, and how patterns and numbers are read.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sapwood {

/// Like "1 tree" or "6 classes".
std::string count_text(std::uint64_t count, std::string_view noun);
/// Like "512 bytes" or "1.5 MiB (1572864 bytes)".
std::string size_text(std::size_t bytes);
/// The first few names, with commas between.
std::string list_text(const std::vector<std::string>& names);

/// As in a shell: `*` stands for any text, `?` for any character, and `[a-cx]` or `[!a-cx]` for one in or not in a set.
bool matches_pattern(std::string_view text, std::string_view pattern);

/// std::from_chars, which for double Apple's library has only from macOS 26 on.
std::from_chars_result read_number(std::string_view text, double& into,
                                   std::chars_format format = std::chars_format::general);
template <class Integer>
std::from_chars_result read_number(std::string_view text, Integer& into) {
  return std::from_chars(text.data(), text.data() + text.size(), into);
}

}  // namespace sapwood
