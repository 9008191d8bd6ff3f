#include "host/core/signals.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#endif

#include <atomic>
#include <csignal>
#include <initializer_list>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sapwood {
namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> deferred_signal = 0;

void end_if_due() {
  if (deferred_signal == 0 || deferrals != 0) return;
#ifdef _WIN32
  ExitProcess(STATUS_CONTROL_C_EXIT);
#else
  std::signal(deferred_signal, SIG_DFL);
  std::raise(deferred_signal);
#endif
}

void defer(int number) {
  deferred_signal = number;
  end_if_due();
}

}  // namespace

#ifdef _WIN32
void prepare_process() {
  const auto on_interrupt = [](DWORD) -> BOOL {
    defer(SIGINT);
    return TRUE;
  };
  SetConsoleCtrlHandler(on_interrupt, TRUE);
  // For the escape that wipes a line of progress.
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  if (GetConsoleMode(console, &mode) != 0) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
#else
void prepare_process() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, defer);  // nohup's choice stands
  }
  // Past `ulimit -f`, a write then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // glibc sets 64 MiB of address space aside for each thread that allocates, which under `ulimit -v` the data may need.
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
}
#endif

DeferredExit::DeferredExit() { ++deferrals; }

DeferredExit::~DeferredExit() {
  --deferrals;
  end_if_due();
}

bool DeferredExit::is_due() { return deferred_signal != 0; }

}  // namespace sapwood
