// Text for people: results on standard output; notices and progress on standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/report/summaries.hpp"

namespace sapwood::cli {

/// These show control characters as escapes, since names come from files.
void print(std::string_view text);
inline void print(const report::Summary& summary, bool as_json) { print(as_json ? summary.json : summary.text); }
void notice(std::string_view text);
void notice(const std::vector<std::string>& notes);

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
