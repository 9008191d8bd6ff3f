// Starts child processes and waits for them. Each caller has an event loop of its own, so several threads can.
#pragma once

#include <uv.h>

#include <array>

#include "host/core/process.hpp"

namespace sapwood {

struct Process {
  uv_process_t handle{};
  bool running = false;
  /// The exit status, or 128 plus the number of the signal that ended it.
  int status = 0;
};

/// The processes and other handles that it is given must outlive it.
class ChildLoop {
 public:
  /// Throws Error if the system refuses.
  ChildLoop();
  ChildLoop(const ChildLoop&) = delete;
  ChildLoop& operator=(const ChildLoop&) = delete;
  ~ChildLoop();

  uv_loop_t* handle() { return &loop_; }
  /// Returns 0 or libuv's code. A null `directory` is the current one.
  int spawn(Process& process, Command command, const char* directory, unsigned flags,
            std::array<uv_stdio_container_t, 3> streams);
  /// Waits until the process ends, the time is up, or, if `interruptible`, a signal is to end this program.
  void wait(const Process& process, std::uint64_t milliseconds = UINT64_MAX, bool interruptible = false);

 private:
  uv_loop_t loop_{};
  uv_timer_t tick_{};
};

inline uv_stdio_container_t inherited(int descriptor) { return {UV_INHERIT_FD, {.fd = descriptor}}; }

}  // namespace sapwood
