// Files that appear whole or not at all. Until commit(), an older file of the same name stays as it was.
#pragma once

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sapwood {

/// All functions throw Error when the system refuses.
class OutputFile {
 public:
  /// `-` is standard output. That, a pipe and a device are written to directly.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Waits for the disk. When files belong together, flush all before committing any.
  void flush();
  void commit();

 private:
  void open_unfinished();
  void hold_signals();
  void close();
  [[noreturn]] void fail();

  std::string name_;
  /// Empty for direct writing.
  std::filesystem::path destination_;
  /// Empty while the file has no name.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  std::optional<sigset_t> old_signals_;
};

void write_file(const std::string& path, std::string_view bytes);
/// Throws now what writing `path` would throw at its start, before time is spent on its contents.
void check_writable(const std::string& path);

}  // namespace sapwood
