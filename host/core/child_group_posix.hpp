// A child process and all that it starts, which end no later than this program does: Linux's and macOS's way.
#pragma once

#include <csignal>
#include <mutex>

#include "host/core/child_loop.hpp"

namespace sapwood {

inline struct sigaction action_of(int signal) {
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

class ChildGroup {
 public:
  ChildGroup() { uv_pipe_init(loop_.handle(), &lifeline_, 0); }
  ChildGroup(const ChildGroup&) = delete;
  ChildGroup& operator=(const ChildGroup&) = delete;

  ~ChildGroup() {
    if (child_.running) {
      uv_kill(-child_.handle.pid, SIGTERM);
      loop_.wait(child_, grace_ms);
      uv_kill(-child_.handle.pid, SIGKILL);
    }
    if (guard_.running) uv_process_kill(&guard_.handle, SIGKILL);
    loop_.wait(guard_);
    loop_.wait(child_);
  }

  /// Returns 0 or libuv's code.
  int start(const Command& command, const std::string& directory, int output) {
    const int code = loop_.spawn(child_, command, directory.c_str(), UV_PROCESS_DETACHED,
                                 {{{}, inherited(output), inherited(output)}});
    if (code != 0) return code;
    const uv_stdio_container_t from_here{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE),
                                         {.stream = reinterpret_cast<uv_stream_t*>(&lifeline_)}};
    const char* on_interrupt = action_of(SIGINT).sa_handler == SIG_IGN ? "" : guard_on_interrupt;
    return loop_.spawn(guard_, {"/bin/sh", "-c", guard_script, std::to_string(child_.handle.pid), on_interrupt},
                       nullptr, 0, {from_here});
  }

  /// Waits until the child ends, the time is up, or a signal is to end this program.
  const Process& wait(std::uint64_t milliseconds) {
    loop_.wait(child_, milliseconds, true);
    return child_;
  }

 private:
  /// From SIGTERM, on which a compiler removes its temporary files, to SIGKILL.
  static constexpr std::uint64_t grace_ms = 1000;
  /// A compiler's driver passes no signal on to the programs that do its work, so a child gets a process group to
  /// signal. This guard stops that group, $0, when Ctrl-C comes from the terminal, or when its input ends because this
  /// program has died. So a host such as Python needs no handler.
  static constexpr const char* guard_script =
      "trap '' HUP QUIT TERM; trap \"$1\" INT; read -r line; kill -s TERM -- \"-$0\"";
  static constexpr const char* guard_on_interrupt = "kill -s TERM -- \"-$0\"";

  BorrowedSigchld sigchld_;
  uv_pipe_t lifeline_{};
  Process child_;
  Process guard_;
  ChildLoop loop_;
};

}  // namespace sapwood
