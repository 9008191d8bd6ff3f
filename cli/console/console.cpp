#include "cli/console/console.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "host/core/input_file.hpp"
#include "host/core/output_file.hpp"

namespace sapwood::cli {
namespace {

/// Spells out the characters that a terminal would obey. JSON may hold U+007F to U+009F as they are, so those get
/// JSON's own spelling, which leaves its value the same.
std::string printable(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (byte(at) < ' ' && text[at] != '\n') {
      shown += fmt::format("\\x{:02X}", byte(at));
    } else if (byte(at) == 0x7F) {
      shown += "\\u007F";
    } else if (byte(at) == 0xC2 && byte(at + 1) >= 0x80 && byte(at + 1) <= 0x9F) {  // U+0080 to U+009F, in UTF-8
      shown += fmt::format("\\u{:04X}", byte(++at));
    } else {
      shown += text[at];
    }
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
