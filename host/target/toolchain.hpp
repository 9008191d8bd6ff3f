// How this machine compiles and runs a CPU's code, from the table in toolchains/cpus.cmake.
#pragma once

#include "host/core/process.hpp"
#include "host/target/cpu.hpp"

namespace sapwood {

struct Toolchain {
  std::string compiler;
  /// What comes before "size" and "nm" in those programs' names.
  std::string prefix;
  std::string packages;
  Command flags;
  /// Empty if the code runs natively.
  std::string emulator;
  /// Cortex-M only: qemu's machines, in the order in which to try them.
  std::vector<std::string> boards;
};

Toolchain toolchain_of(Cpu cpu);

/// Throws Error unless can_run(cpu).
void require_runnable(Cpu cpu);

/// The options that qemu and the linker take for every board.
Command board_options();
Command board_link_options();

inline Command operator+(Command left, const Command& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

}  // namespace sapwood
