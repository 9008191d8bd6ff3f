// Runs other programs, with no shell, in a directory that is removed afterwards.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/signals.hpp"

namespace sapwood {

/// A program, which is looked up in PATH, and its arguments.
using Command = std::vector<std::string>;

/// Runs `command` in `directory`, with no input and with both of its outputs going to the descriptor `output`.
/// Returns the exit status, 128 plus the signal that ended it, or libuv's negative code if it could not start.
/// It and all that it starts end no later than this program does.
/// Throws Error after SAPWOOD_TOOL_SECONDS, or half an hour.
int run_child(const Command& command, const std::string& directory, int output);

/// Runs a program that was installed beside this one, or else is in PATH, with this one's input and outputs and no
/// time limit. Returns its status, or nothing if there is no such program.
std::optional<int> run_companion(Command command);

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

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(std::string_view name, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view name) const;

  /// Runs `command` here, as run_child() does. If there is no such program, the error names `packages`.
  [[nodiscard]] ProcessResult run(const Command& command, std::string_view packages = {}) const;

 private:
  DeferredExit until_removed_;
  std::filesystem::path path_;
};

}  // namespace sapwood
