// Text for people: results on standard output; notices and progress on standard error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sapwood::cli {

/// These two show control characters as escapes, since names come from files.
void print(std::string_view text);
void notice(std::string_view text);

/// One line of a summary: a label, then a value.
std::string summary_line(std::string_view label, std::string_view value);
/// Like "1 tree" or "6 classes".
std::string count_text(std::uint64_t count, std::string_view noun);
/// Like "512 bytes" or "1.5 MiB (1572864 bytes)".
std::string size_text(std::size_t bytes);
/// The first few names, with commas between.
std::string list_text(const std::vector<std::string>& names);

/// A line that shows how far the work is, on a terminal only, and is wiped at the end.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show(""); }

  void show(const std::string& text);

 private:
  bool on_terminal_;
  std::string shown_;
};

}  // namespace sapwood::cli
