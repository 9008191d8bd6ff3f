#include "host/core/text.hpp"

#include <fmt/format.h>

namespace sapwood {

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

}  // namespace sapwood
