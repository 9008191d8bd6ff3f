// libuv's calls on files, made at once. They take names in UTF-8 on every system, and return a negative code on
// failure.
#pragma once

#include <uv.h>

#include <cstring>
#include <string>

namespace sapwood {

/// file_call(uv_fs_unlink, name) is uv_fs_unlink() without a loop, a request or a callback.
template <class Function, class... Arguments>
int file_call(Function function, Arguments... arguments) {
  uv_fs_t request;
  const int result = function(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

struct FileStatus {
  /// Of uv_fs_stat() for a name, or uv_fs_fstat() for a descriptor.
  template <class Function, class File>
  FileStatus(Function function, File file) {
    uv_fs_t request;
    code = function(nullptr, &request, file, nullptr);
    if (code == 0) stat = request.statbuf;
    uv_fs_req_cleanup(&request);
  }

  [[nodiscard]] bool is(unsigned type) const { return (stat.st_mode & S_IFMT) == type; }

  int code = 0;
  uv_stat_t stat{};
};

/// Closes what uv_fs_open() returned.
struct Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) file_call(uv_fs_close, number);
  }

  int number;
};

/// In the system's own words, where libuv's codes are the system's.
inline std::string reason_for(int code) {
#ifdef _WIN32
  return uv_strerror(code);
#else
  return std::strerror(-code);
#endif
}

}  // namespace sapwood
