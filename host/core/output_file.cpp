#include "host/core/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

namespace fs = std::filesystem;

/// Replacing a link would leave the file behind it out of date.
fs::path behind_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path.has_parent_path() ? path : "." / path;
}

/// Calls `create` with hidden names beside `destination`, until one is free. Empty if it fails otherwise.
template <class Create>
fs::path create_beside(const fs::path& destination, Create create) {
  for (unsigned attempt = 0;; ++attempt) {
    fs::path path = destination.parent_path() / fmt::format(".sapwood-{}-{}", getpid(), attempt);
    if (create(path.c_str())) return path;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty()) {
    destination_ = behind_links(path);
    open_unfinished();
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() { close(); }

/// A file with no name vanishes even if the process is killed. Where there are none, Ctrl-C waits for the clean-up.
void OutputFile::open_unfinished() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
  }
#endif
  hold_signals();
  temporary_ = create_beside(destination_, [&](const char* path) {
    descriptor_ = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    return descriptor_ >= 0;
  });
}

void OutputFile::hold_signals() {
  sigset_t held;
  sigemptyset(&held);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&held, number);
  pthread_sigmask(SIG_BLOCK, &held, &old_signals_.emplace());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::flush() {
  if (!destination_.empty() && fsync(descriptor_) != 0) fail();
}

void OutputFile::commit() {
  flush();
  if (!destination_.empty()) {
    if (temporary_.empty()) {
      hold_signals();
      const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
      temporary_ = create_beside(destination_, [&](const char* path) {
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
      });
    }
    if (temporary_.empty() || rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
    temporary_.clear();
  }
  close();
}

void OutputFile::close() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (old_signals_) pthread_sigmask(SIG_SETMASK, &*old_signals_, nullptr);
  descriptor_ = -1;
  temporary_.clear();
  old_signals_.reset();
}

void OutputFile::fail() {
  const int reason = errno;
  close();
  throw Error(fmt::format("cannot write {}: {}", name_, std::strerror(reason)), ErrorCode::system);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void check_writable(const std::string& path) {
  // Opening and closing a pipe would tell its reader that nothing more is coming.
  std::error_code ignored;
  if (!fs::is_fifo(path, ignored)) const OutputFile trial(path);
}

}  // namespace sapwood
