#include "host/core/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "host/core/error.hpp"
#include "host/core/file_calls.hpp"
#include "host/core/path.hpp"

namespace sapwood {
namespace {

/// Negative on failure, with the reason in errno.
int open_binary(const std::string& path) {
#ifdef _WIN32
  const int descriptor =
      path == "-" ? dup(STDIN_FILENO) : _wopen(to_path(path).c_str(), O_RDONLY | O_BINARY | O_NOINHERIT);
  if (descriptor >= 0) _setmode(descriptor, O_BINARY);
  return descriptor;
#else
  return path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
#endif
}

}  // namespace

int open_input(const std::string& path) {
  const int descriptor = open_binary(path);
  if (descriptor >= 0) return descriptor;
  const std::string reason = std::strerror(errno);
  throw Error("cannot read " + input_name(path) + ": " + reason, ErrorCode::system);
}

std::FILE* open_input_stream(const std::string& path) {
  const int descriptor = open_binary(path);
  return descriptor >= 0 ? fdopen(descriptor, "rb") : nullptr;
}

bool is_same_file(const std::string& output, const std::string& input) {
  if (output == "-") return false;
  const FileStatus written(uv_fs_stat, output.c_str());
  const FileStatus source =
      input == "-" ? FileStatus(uv_fs_fstat, STDIN_FILENO) : FileStatus(uv_fs_stat, input.c_str());
  return (source.is(S_IFREG) || source.is(S_IFDIR)) && written.code == 0 && written.stat.st_dev == source.stat.st_dev &&
         written.stat.st_ino == source.stat.st_ino;
}

bool is_terminal(std::FILE* stream) { return uv_guess_handle(fileno(stream)) == UV_TTY; }

}  // namespace sapwood
