// Runs other programs, with no shell, in a directory that is removed afterwards.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sapwood {

/// A program, which is looked up in PATH, and its arguments.
using Command = std::vector<std::string>;

struct ProcessResult {
  /// The exit status, or 128 plus the number of the signal that ended the program.
  int status = 0;
  /// Standard output and standard error, as they came.
  std::string output;
};

/// A private temporary directory. All its functions throw Error when the system refuses.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  /// For main(). While a directory exists, SIGINT, SIGQUIT, SIGTERM and SIGHUP then make run() stop its program, with
  /// all that it started, and throw. They end this program when the last directory has been removed, or at once if
  /// there is none.
  static void clean_up_on_signals();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(std::string_view name, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view name) const;

  /// Runs `command` here, with no input, and waits for it. If there is no such program, the error names `packages`.
  [[nodiscard]] ProcessResult run(const Command& command, std::string_view packages = {}) const;

 private:
  std::filesystem::path path_;
};

}  // namespace sapwood
