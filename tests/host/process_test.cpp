#include "host/core/process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/refusal.hpp"

namespace sapwood {
namespace {

/// A tool whose own child holds the file "lock" for as long as it lives, and first runs `script`.
Command tool_with_child(const std::string& script) {
  return {"sh", "-c", "flock lock sh -c \"" + script + "; sleep 60\" & wait"};
}

bool is_unlocked(const ScratchDirectory& directory) {
  return directory.run({"flock", "--wait", "20", "lock", "true"}).status == 0;
}

TEST_CASE_FIXTURE(ScratchDirectory, "a child that passes its time limit is stopped, with all that it started") {
  setenv("SAPWOOD_TOOL_SECONDS", "1", 1);
  ErrorCode code = ErrorCode::bad_input;
  try {
    (void)run(tool_with_child("trap '' TERM"));
  } catch (const Error& error) {
    code = error.code();
  }
  CHECK(code == ErrorCode::timed_out);
  setenv("SAPWOOD_TOOL_SECONDS", "soon", 1);
  testing::check_refused([&] { (void)run({"true"}); }, "'soon' is not a whole number");
  unsetenv("SAPWOOD_TOOL_SECONDS");
  CHECK(is_unlocked(*this));
}

TEST_CASE_FIXTURE(ScratchDirectory, "a child ends with a host program that has no handlers") {
  for (const int number : {SIGTERM, SIGKILL}) {
    const pid_t host = fork();
    if (host == 0) {
      std::signal(SIGTERM, SIG_DFL);
      _exit(run(tool_with_child("sleep 0.5; kill -" + std::to_string(number) + " $PPID")).status);
    }
    int status = 0;
    REQUIRE(waitpid(host, &status, 0) == host);
    CHECK(WTERMSIG(status) == number);
    CHECK(is_unlocked(*this));
  }
}

TEST_CASE_FIXTURE(ScratchDirectory, "Ctrl-C reaches a child, although the host program only notes it") {
  const pid_t host = fork();
  if (host == 0) {
    setpgid(0, 0);
    std::signal(SIGINT, [](int) {});
    _exit(run(tool_with_child("sleep 0.5; kill -INT -$PPID")).status);
  }
  int status = 0;
  REQUIRE(waitpid(host, &status, 0) == host);
  CHECK(WEXITSTATUS(status) == 128 + SIGTERM);
  CHECK(is_unlocked(*this));
}

TEST_CASE_FIXTURE(ScratchDirectory, "the host program keeps its handler for SIGCHLD") {
  void (*const handler)(int) = [](int) {};
  const auto before = std::signal(SIGCHLD, handler);
  CHECK(run({"true"}).status == 0);
  CHECK((std::signal(SIGCHLD, before) == handler));
}

}  // namespace
}  // namespace sapwood
