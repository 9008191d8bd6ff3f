// Files that appear whole or not at all. Until commit(), an older file of the same name stays as it was.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/core/signals.hpp"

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
  int open_unfinished();
  template <class Create>
  int create_temporary(Create create);
  void close();
  /// Returns a result of libuv's, unless it is an error.
  int check(int result);

  std::string name_;
  /// Empty for direct writing.
  std::string destination_;
  /// Empty while the file has no name.
  std::string temporary_;
  int descriptor_ = -1;
  std::optional<DeferredExit> until_removed_;
};

void write_file(const std::string& path, std::string_view bytes);
/// To standard error, which may fail unnoticed.
void write_message(std::string_view text);
/// Throws now what writing `path` would throw at its start, before time is spent on its contents.
void check_writable(const std::string& path);

}  // namespace sapwood
