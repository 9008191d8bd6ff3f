#include "cli/console/console.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "host/core/input_file.hpp"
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

void notice(std::string_view text) { write_message("sapwood: " + printable(text) + '\n'); }

void notice(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) notice(note);
}

Progress::Progress() : on_terminal_(is_terminal(stderr)) {}

void Progress::show(const std::string& text) {
  if (!on_terminal_ || text == shown_) return;
  write_message('\r' + text + "\x1B[K");
  shown_ = text;
}

}  // namespace sapwood::cli
