// A child process and all that it starts, which end no later than this program does: Windows's way.
#pragma once

#include "host/core/child_loop.hpp"

namespace sapwood {

/// The processes of a job end when its last handle is closed, also if this program is killed. Ctrl-C reaches them
/// from the console.
class ChildGroup {
 public:
  ChildGroup() {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  }
  ChildGroup(const ChildGroup&) = delete;
  ChildGroup& operator=(const ChildGroup&) = delete;

  ~ChildGroup() {
    CloseHandle(job_);
    if (child_.running) uv_process_kill(&child_.handle, SIGKILL);
    loop_.wait(child_);
  }

  /// Returns 0 or libuv's code.
  int start(const Command& command, const std::string& directory, int output) {
    const int code = loop_.spawn(child_, command, directory.c_str(), 0, {{{}, inherited(output), inherited(output)}});
    if (code == 0) AssignProcessToJobObject(job_, child_.handle.process_handle);
    return code;
  }

  /// Waits until the child ends, the time is up, or Ctrl-C is to end this program.
  const Process& wait(std::uint64_t milliseconds) {
    loop_.wait(child_, milliseconds, true);
    return child_;
  }

 private:
  Process child_;
  ChildLoop loop_;
  HANDLE job_ = CreateJobObjectW(nullptr, nullptr);
};

}  // namespace sapwood
