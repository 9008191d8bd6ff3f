#include "host/core/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "host/core/output_file.hpp"

namespace sapwood::cli {
namespace {

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    shown += (byte < ' ' && c != '\n') || byte == 0x7F ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
  }
  return shown;
}

}  // namespace

void print(std::string_view text) { write_file("-", printable(text)); }

void notice(std::string_view text) { std::fprintf(stderr, "sapwood: %s\n", printable(text).c_str()); }

std::string summary_line(std::string_view label, std::string_view value) {
  return fmt::format("{:<13} {}\n", label, value);
}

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

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(const std::string& text) {
  if (!on_terminal_ || text == shown_) return;
  std::fprintf(stderr, "\r%s\x1B[K", text.c_str());
  shown_ = text;
}

}  // namespace sapwood::cli
