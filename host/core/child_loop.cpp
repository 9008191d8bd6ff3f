#include "host/core/child_loop.hpp"

#include <fmt/format.h>

#include "host/core/error.hpp"

namespace sapwood {

ChildLoop::ChildLoop() {
  if (const int code = uv_loop_init(&loop_); code != 0) {
    throw Error(fmt::format("cannot run a program: {}", uv_strerror(code)), ErrorCode::system);
  }
  constexpr std::uint64_t tick_ms = 20;
  uv_timer_init(&loop_, &tick_);
  uv_timer_start(
      &tick_, [](uv_timer_t* timer) { uv_stop(timer->loop); }, tick_ms, tick_ms);
}

ChildLoop::~ChildLoop() {
  uv_walk(
      &loop_, [](uv_handle_t* open, void*) { uv_close(open, nullptr); }, nullptr);
  uv_run(&loop_, UV_RUN_DEFAULT);
  uv_loop_close(&loop_);
}

int ChildLoop::spawn(Process& process, Command command, const char* directory, unsigned flags,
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
  options.exit_cb = [](uv_process_t* child, std::int64_t status, int signal) {
    Process& ended = *static_cast<Process*>(child->data);
    ended.running = false;
    ended.status = signal != 0 ? 128 + signal : static_cast<int>(status);
    uv_stop(child->loop);
  };
  const int code = uv_spawn(&loop_, &process.handle, &options);
  process.handle.data = &process;
  process.running = code == 0;
  return code;
}

void ChildLoop::wait(const Process& process, std::uint64_t milliseconds, bool interruptible) {
  const std::uint64_t start = uv_now(&loop_);
  while (process.running && uv_now(&loop_) - start < milliseconds && !(interruptible && DeferredExit::is_due())) {
    uv_run(&loop_, UV_RUN_DEFAULT);
  }
}

}  // namespace sapwood
