// The command's signals and limits. A library's host, such as Python, keeps its own.
#pragma once

namespace sapwood {

/// For main(). Installs the handlers that DeferredExit needs, and prepares for `ulimit -f` and `ulimit -v`.
void prepare_process();

/// While one exists, SIGINT, SIGQUIT, SIGTERM and SIGHUP are only noted. They end the program when the last one goes.
class DeferredExit {
 public:
  DeferredExit();
  DeferredExit(const DeferredExit&) = delete;
  DeferredExit& operator=(const DeferredExit&) = delete;
  ~DeferredExit();

  static bool is_due();
};

}  // namespace sapwood
