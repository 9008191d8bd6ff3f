// Runs one child process to its end: a tool under a time limit, or a companion of the command.
#include <fmt/format.h>

#include <cstdlib>

#include "host/core/error.hpp"
#include "host/core/file_calls.hpp"
#include "host/core/path.hpp"
#include "host/core/process.hpp"
#include "host/core/text.hpp"
#ifdef _WIN32
#include "host/core/child_group_windows.hpp"
#else
#include "host/core/child_group_posix.hpp"
#endif

namespace sapwood {
namespace {

std::uint64_t limit_seconds() {
  const char* value = std::getenv("SAPWOOD_TOOL_SECONDS");
  if (value == nullptr || *value == '\0') return 1800;
  const std::string_view text = value;
  std::uint32_t seconds = 0;
  const char* end = read_number(text, seconds).ptr;
  if (*end == '\0' && seconds != 0) return seconds;
  throw Error(fmt::format("SAPWOOD_TOOL_SECONDS: '{}' is not a whole number of seconds from 1 up", text));
}

std::string beside_this_program(const std::string& name) {
  std::array<char, 4096> program{};
  std::size_t size = program.size();
  if (uv_exepath(program.data(), &size) != 0) return name;
  return to_path(program.data()).replace_filename(to_path(name)).string();
}

}  // namespace

int run_child(const Command& command, const std::string& directory, int output) {
  const std::uint64_t seconds = limit_seconds();
  ChildGroup group;
  if (const int code = group.start(command, directory, output); code != 0) return code;
  const Process& child = group.wait(1000 * seconds);
  if (DeferredExit::is_due()) throw Error(fmt::format("{} was interrupted", command[0]), ErrorCode::system);
  if (!child.running) return child.status;
  throw Error(fmt::format("{} did not finish in {} s, and was stopped; to allow it more, set SAPWOOD_TOOL_SECONDS",
                          command[0], seconds),
              ErrorCode::timed_out);
}

std::optional<int> run_companion(Command command) {
  const DeferredExit until_it_ends;
  const std::string name = command.at(0);
  for (const std::string& program : {beside_this_program(name), name}) {
    command[0] = program;
    Process companion;
    ChildLoop loop;
    const int code = loop.spawn(companion, command, nullptr, 0, {inherited(0), inherited(1), inherited(2)});
    if (code == UV_ENOENT) continue;
    if (code != 0) throw Error(fmt::format("cannot run {}: {}", program, reason_for(code)), ErrorCode::system);
    loop.wait(companion, UINT64_MAX, true);
    if (companion.running) uv_process_kill(&companion.handle, SIGTERM);
    loop.wait(companion);
    return companion.status;
  }
  return std::nullopt;
}

}  // namespace sapwood
