#include "host/core/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace sapwood {
namespace {

bool is_in_set(char c, std::string_view set) {
  if (set.starts_with('!')) return !is_in_set(c, set.substr(1));
  for (std::size_t i = 0; i < set.size(); ++i) {
    const char first = set[i];
    if (i + 2 < set.size() && set[i + 1] == '-') i += 2;
    if (first <= c && c <= set[i]) return true;
  }
  return false;
}

}  // namespace

std::string count_text(std::uint64_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::string size_text(std::size_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  std::string_view units = "KMGTPE";
  double amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1024; amount /= 1024) units.remove_prefix(1);
  return fmt::format("{:.1f} {}iB ({} bytes)", amount, units[0], bytes);
}

std::string list_text(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    if (text.size() > 80) return text + ", ...";
    text += (text.empty() ? "" : ", ") + name;
  }
  return text;
}

bool matches_pattern(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*') {
    return matches_pattern(text, pattern.substr(1)) || (!text.empty() && matches_pattern(text.substr(1), pattern));
  }
  if (text.empty()) return false;
  const std::size_t set_end = pattern[0] == '[' ? pattern.find(']') : std::string_view::npos;
  if (set_end != std::string_view::npos) {
    return is_in_set(text[0], pattern.substr(1, set_end - 1)) &&
           matches_pattern(text.substr(1), pattern.substr(set_end + 1));
  }
  return (pattern[0] == '?' || pattern[0] == text[0]) && matches_pattern(text.substr(1), pattern.substr(1));
}

std::from_chars_result read_number(std::string_view text, double& into, std::chars_format format) {
  const auto [end, error] = fast_float::from_chars(
      text.data(), text.data() + text.size(), into,
      format == std::chars_format::fixed ? fast_float::chars_format::fixed : fast_float::chars_format::general);
  return {end, error};
}

}  // namespace sapwood
