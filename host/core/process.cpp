// Temporary directories and child processes, on POSIX.
#include "host/core/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

constexpr const char* output_name = ".output";

std::atomic<int> live_directories = 0;
/// A signal that will end the program once the last directory is gone, or 0.
std::atomic<int> deferred_signal = 0;

/// Whether this program passes signals on. Otherwise children stay in its process group, where Ctrl-C reaches them.
std::atomic<bool> forwards_signals = false;

void end_if_due() {
  if (deferred_signal == 0 || live_directories != 0) return;
  std::signal(deferred_signal, SIG_DFL);
  std::raise(deferred_signal);
}

void defer(int number) {
  deferred_signal = number;
  end_if_due();
}

void forget_directory() {
  --live_directories;
  end_if_due();
}

[[noreturn]] void fail(std::string_view action, std::string_view subject, int code) {
  throw Error(fmt::format("cannot {} {}: {}", action, subject, std::generic_category().message(code)));
}

/// Returns 0 or an errno value.
int spawn(pid_t& child, const Command& command, const std::filesystem::path& directory) {
  std::vector<char*> arguments;
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  // A compiler's driver passes no signal on to the programs that do its work, so they get a group to signal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (forwards_signals) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int code = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return code;
}

}  // namespace

ScratchDirectory::ScratchDirectory() {
  std::error_code problem;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
  if (problem) fail("use", "the temporary directory that TMPDIR names", problem.value());
  std::string name = std::filesystem::absolute(parent / "sapwood-XXXXXX");
  ++live_directories;
  if (mkdtemp(name.data()) == nullptr) {
    forget_directory();
    fail("create a directory in", parent.native(), errno);
  }
  path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  forget_directory();
}

void ScratchDirectory::clean_up_on_signals() {
  forwards_signals = true;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = defer;
    sigaction(number, &action, nullptr);
  }
}

void ScratchDirectory::write(std::string_view name, std::string_view content) const {
  std::ofstream file(path_ / name, std::ios::binary);
  file << content;
  file.close();
  if (!file) fail("write", (path_ / name).native(), errno);
}

std::string ScratchDirectory::read(std::string_view name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file) fail("read", (path_ / name).native(), errno);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

ProcessResult ScratchDirectory::run(const Command& command, std::string_view packages) const {
  pid_t child = 0;
  const int code = spawn(child, command, path_);
  if (code == ENOENT && !packages.empty()) {
    throw Error(fmt::format("cannot find {}; on Debian or Ubuntu: apt install {}", command[0], packages));
  }
  if (code != 0) fail("run", command[0], code);

  // A signal interrupts only one thread, and several may be compiling, so each looks for it while it waits.
  int status = 0;
  for (;;) {
    if (deferred_signal != 0) kill(-child, deferred_signal);
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended == child) break;
    if (ended < 0) fail("wait for", command[0], errno);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (deferred_signal != 0) fail("finish", command[0], EINTR);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(output_name)};
}

}  // namespace sapwood
