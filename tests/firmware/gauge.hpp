// Measures a run of training: its instructions, its longest step and its stack.
#pragma once

#include "checks.h"
#include "sapwood/status.hpp"

struct Effort {
  std::uint64_t instructions = 0;
  std::uint64_t longest_step = 0;
};

/// Trains twice, since counting disturbs the stack, and checks that it takes at most `stack_limit` bytes of that.
template <class Start, class Step>
[[gnu::noinline]] Effort gauge(const Start& start, const Step& step, std::size_t stack_limit = 1024) {
  const std::size_t painted = board_free_bytes() < 2048 ? board_free_bytes() : 2048;
  board_paint_stack(painted);
  sapwood::Status status = start();
  if (status.ok()) {
    while ((status = step()).running()) {
    }
  }
  const std::size_t stack = board_stack_used(painted);
  check(status.ok(), sapwood::describe(status.code));
  check(stack < painted, "the stack stays clear of the static data");
  check_at_most("stack bytes", stack, stack_limit);

  Effort effort;
  board_start_counting();
  status = start();
  effort.instructions = board_stop_counting();
  for (bool more = status.ok(); more;) {
    board_start_counting();
    more = step().running();
    const std::uint64_t count = board_stop_counting();
    effort.instructions += count;
    if (count > effort.longest_step) effort.longest_step = count;
  }
  print_figure("instructions", effort.instructions);
  print_figure("longest step", effort.longest_step);
  return effort;
}
