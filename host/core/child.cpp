// One child process, with a time limit. It and all that it starts end no later than this program does.
#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "host/core/error.hpp"
#include "host/core/process.hpp"
#include "host/core/signals.hpp"

namespace sapwood {
namespace {

constexpr std::uint64_t tick_ms = 20;
/// From SIGTERM, on which a compiler removes its temporary files, to SIGKILL.
constexpr std::uint64_t grace_ms = 1000;

/// A compiler's driver passes no signal on to the programs that do its work, so a child gets a process group to signal.
/// This guard stops that group, $0, when Ctrl-C comes from the terminal, or when its input ends because this program
/// has died. So a host such as Python needs no handler.
constexpr const char* guard_script = "trap '' HUP QUIT TERM; trap \"$1\" INT; read -r line; kill -s TERM -- \"-$0\"";
constexpr const char* guard_on_interrupt = "kill -s TERM -- \"-$0\"";

std::uint64_t limit_seconds() {
  const char* value = std::getenv("SAPWOOD_TOOL_SECONDS");
  if (value == nullptr || *value == '\0') return 1800;
  const std::string_view text = value;
  std::uint32_t seconds = 0;
  const char* end = std::from_chars(text.begin(), text.end(), seconds).ptr;
  if (end == text.end() && seconds != 0) return seconds;
  throw Error(fmt::format("SAPWOOD_TOOL_SECONDS: '{}' is not a whole number of seconds from 1 up", text));
}

struct sigaction action_of(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action;
}

/// libuv takes SIGCHLD while it has children, and then leaves the default. This gives the host its own handler back.
class BorrowedSigchld {
 public:
  BorrowedSigchld() {
    const std::lock_guard lock(mutex);
    if (borrowers++ == 0) hosts_action = action_of(SIGCHLD);
  }
  BorrowedSigchld(const BorrowedSigchld&) = delete;
  BorrowedSigchld& operator=(const BorrowedSigchld&) = delete;
  ~BorrowedSigchld() {
    const std::lock_guard lock(mutex);
    if (--borrowers != 0) return;
    sigaction(SIGCHLD, &hosts_action, nullptr);
    std::raise(SIGCHLD);  // one of the host's children may have ended meanwhile
  }

 private:
  static inline std::mutex mutex;
  static inline unsigned borrowers = 0;
  static inline struct sigaction hosts_action {};
};

struct Process {
  uv_process_t handle{};
  bool running = false;
  int status = 0;
};

/// A child and its guard, in an event loop of their own, so that several threads can each have one.
class Supervisor {
 public:
  Supervisor() {
    if (const int code = uv_loop_init(&loop_); code != 0) {
      throw Error(fmt::format("cannot run a program: {}", uv_strerror(code)), ErrorCode::system);
    }
    uv_pipe_init(&loop_, &lifeline_, 0);
    uv_timer_init(&loop_, &tick_);
    uv_timer_start(
        &tick_, [](uv_timer_t* timer) { uv_stop(timer->loop); }, tick_ms, tick_ms);
  }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  ~Supervisor() {
    if (child_.running) stop_group();
    if (guard_.running) uv_process_kill(&guard_.handle, SIGKILL);
    while (guard_.running || child_.running) uv_run(&loop_, UV_RUN_DEFAULT);
    uv_walk(
        &loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  /// Returns 0 or libuv's code.
  int start(const Command& command, const std::string& directory, int output) {
    const uv_stdio_container_t to_output{UV_INHERIT_FD, {.fd = output}};
    const int code = spawn(child_, command, directory.c_str(), UV_PROCESS_DETACHED, {{{}, to_output, to_output}});
    if (code != 0) return code;
    const uv_stdio_container_t from_here{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE),
                                         {.stream = reinterpret_cast<uv_stream_t*>(&lifeline_)}};
    const char* on_interrupt = action_of(SIGINT).sa_handler == SIG_IGN ? "" : guard_on_interrupt;
    return spawn(guard_, {"/bin/sh", "-c", guard_script, std::to_string(child_.handle.pid), on_interrupt}, nullptr, 0,
                 {from_here});
  }

  /// Waits until the child ends, the time is up, or a signal is to end this program.
  const Process& wait(std::uint64_t milliseconds, bool interruptible) {
    const std::uint64_t end = uv_now(&loop_) + milliseconds;
    while (child_.running && uv_now(&loop_) < end && !(interruptible && DeferredExit::is_due())) {
      uv_run(&loop_, UV_RUN_DEFAULT);
    }
    return child_;
  }

 private:
  int spawn(Process& process, Command command, const char* directory, unsigned flags,
            std::array<uv_stdio_container_t, 3> streams) {
    std::vector<char*> arguments;
    for (std::string& argument : command) arguments.push_back(argument.data());
    arguments.push_back(nullptr);
    uv_process_options_t options{};
    options.file = arguments[0];
    options.args = arguments.data();
    options.cwd = directory;
    options.flags = flags;
    options.stdio_count = streams.size();
    options.stdio = streams.data();
    options.exit_cb = [](uv_process_t* handle, std::int64_t status, int signal) {
      Process& ended = *static_cast<Process*>(handle->data);
      ended.running = false;
      ended.status = signal != 0 ? 128 + signal : static_cast<int>(status);
      uv_stop(handle->loop);
    };
    const int code = uv_spawn(&loop_, &process.handle, &options);
    process.handle.data = &process;
    process.running = code == 0;
    return code;
  }

  void stop_group() {
    uv_kill(-child_.handle.pid, SIGTERM);
    wait(grace_ms, false);
    uv_kill(-child_.handle.pid, SIGKILL);
  }

  BorrowedSigchld sigchld_;
  uv_loop_t loop_{};
  uv_timer_t tick_{};
  uv_pipe_t lifeline_{};
  Process child_;
  Process guard_;
};

}  // namespace

int run_child(const Command& command, const std::string& directory, int output) {
  const std::uint64_t seconds = limit_seconds();
  Supervisor supervisor;
  if (const int code = supervisor.start(command, directory, output); code != 0) return code;
  const Process& child = supervisor.wait(1000 * seconds, true);
  if (DeferredExit::is_due()) throw Error(fmt::format("{} was interrupted", command[0]), ErrorCode::system);
  if (!child.running) return child.status;
  throw Error(fmt::format("{} did not finish in {} s, and was stopped; to allow it more, set SAPWOOD_TOOL_SECONDS",
                          command[0], seconds),
              ErrorCode::timed_out);
}

}  // namespace sapwood
