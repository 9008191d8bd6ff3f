#include "host/core/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "host/core/error.hpp"

namespace sapwood {

int open_input(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  const std::string reason = std::strerror(errno);
  throw Error("cannot read " + input_name(path) + ": " + reason, ErrorCode::system);
}

bool is_same_file(const std::string& output, const std::string& input) {
  std::error_code ignored;
  return output != "-" && std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace sapwood
