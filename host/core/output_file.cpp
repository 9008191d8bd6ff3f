#include "host/core/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "host/core/error.hpp"
#include "host/core/file_calls.hpp"
#include "host/core/path.hpp"

namespace sapwood {
namespace {

/// Replacing a link would leave the file behind it out of date.
std::string behind_links(const std::string& name) {
  std::filesystem::path path = to_path(name);
  bool is_link = true;
  for (int hops = 0; hops < 40 && is_link; ++hops) {
    uv_fs_t request;
    is_link = uv_fs_readlink(nullptr, &request, path.string().c_str(), nullptr) == 0;
    if (is_link) path = path.parent_path() / to_path(static_cast<const char*>(request.ptr));
    uv_fs_req_cleanup(&request);
  }
  return (path.has_parent_path() ? path : "." / path).string();
}

/// Returns 0 or libuv's code.
int write_all(int descriptor, std::string_view bytes) {
#ifdef _WIN32
  // A console would read the bytes in its own code page.
  if (uv_guess_handle(descriptor) == UV_TTY) {
    const auto size = static_cast<int>(bytes.size());
    std::wstring text(bytes.size(), L'\0');
    const auto length = static_cast<DWORD>(MultiByteToWideChar(CP_UTF8, 0, bytes.data(), size, text.data(), size));
    DWORD written = 0;
    return WriteConsoleW(uv_get_osfhandle(descriptor), text.data(), length, &written, nullptr) != 0 ? 0 : UV_EIO;
  }
#endif
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min(bytes.size(), std::size_t{1} << 30));
    const uv_buf_t buffer = uv_buf_init(const_cast<char*>(bytes.data()), size);
    const int written = file_call(uv_fs_write, descriptor, &buffer, 1U, -1);
    if (written < 0) return written;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
    if (descriptor_ < 0) check(errno == EMFILE ? UV_EMFILE : UV_EBADF);
    return;
  }
  const FileStatus old(uv_fs_stat, path.c_str());
  const bool is_new = old.code == UV_ENOENT && !path.empty();
  if (!is_new && !old.is(S_IFREG)) {
    descriptor_ = check(file_call(uv_fs_open, path.c_str(), UV_FS_O_WRONLY, 0));
    return;
  }
  if (!is_new) check(file_call(uv_fs_access, path.c_str(), W_OK));
  destination_ = behind_links(path);
  descriptor_ = check(open_unfinished());
  if (!is_new) file_call(uv_fs_fchmod, descriptor_, static_cast<int>(old.stat.st_mode & 0777));
}

OutputFile::~OutputFile() { close(); }

/// Calls `create` with hidden names beside the destination, until one is free, and returns its result.
template <class Create>
int OutputFile::create_temporary(Create create) {
  until_removed_.emplace();
  for (unsigned attempt = 0;; ++attempt) {
    const std::string name = fmt::format(".sapwood-{}-{}", uv_os_getpid(), attempt);
    const std::string path = to_path(destination_).replace_filename(name).string();
    const int result = create(path.c_str());
    if (result >= 0) temporary_ = path;
    if (result != UV_EEXIST) return result;
  }
}

/// A file with no name vanishes even if the process is killed. Where there are none, Ctrl-C waits for the clean-up.
int OutputFile::open_unfinished() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    const int unnamed = open(to_path(destination_).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (unnamed >= 0) return unnamed;
  }
#endif
  return create_temporary([](const char* path) {
    return file_call(uv_fs_open, path, UV_FS_O_CREAT | UV_FS_O_EXCL | UV_FS_O_WRONLY, 0666);
  });
}

void OutputFile::write(std::string_view bytes) {
  if (until_removed_ && DeferredExit::is_due()) check(UV_EINTR);
  check(write_all(descriptor_, bytes));
}

void OutputFile::flush() {
  if (!destination_.empty()) check(file_call(uv_fs_fsync, descriptor_));
}

void OutputFile::commit() {
  flush();
  if (!destination_.empty()) {
#ifdef O_TMPFILE
    if (temporary_.empty()) {
      const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
      check(create_temporary([&](const char* path) {
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : -errno;
      }));
    }
#endif
    check(file_call(uv_fs_rename, temporary_.c_str(), destination_.c_str()));
    temporary_.clear();
  }
  close();
}

void OutputFile::close() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) file_call(uv_fs_unlink, temporary_.c_str());
  descriptor_ = -1;
  temporary_.clear();
  until_removed_.reset();
}

int OutputFile::check(int result) {
  if (result >= 0) return result;
  close();
  throw Error(fmt::format("cannot write {}: {}", name_, reason_for(result)), ErrorCode::system);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_message(std::string_view text) { write_all(STDERR_FILENO, text); }

void check_writable(const std::string& path) {
  // Opening and closing a pipe would tell its reader that nothing more is coming.
  if (!FileStatus(uv_fs_stat, path.c_str()).is(S_IFIFO)) const OutputFile trial(path);
}

}  // namespace sapwood
