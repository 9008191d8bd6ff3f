// The CPUs that generated code can be compiled for, run on and measured on. Each is a folder under toolchains/, and
// docs/targets.md says what the fields of its description mean.
#pragma once

#include <map>

#include "host/core/process.hpp"

namespace sapwood {

/// What a piece of a table predictor costs: for each copy, and for each run.
struct Price {
  unsigned bytes;
  unsigned instructions;
};

/// How this machine compiles and runs a CPU's code.
struct Toolchain {
  std::string compiler;
  /// What comes before "size" and "nm" in those programs' names.
  std::string prefix;
  std::string packages;
  Command flags;
  std::string optimisation;
  Command link_options;
  Command footprint_link_options;
  /// Empty if the code runs natively.
  std::string emulator;
  Command emulator_options;
  std::string emulator_packages;
  /// Empty if it runs one way or the other.
  std::string why_it_cannot_run;
  std::vector<std::string> boards;
  std::vector<std::string> sources;
  /// The texts of the start-up code and linker scripts, by their names.
  std::map<std::string, std::string_view> files;
};

struct Cpu {
  /// As users write it, such as "cortex-m4".
  std::string name;
  /// It runs on an emulated board, where instructions are counted.
  bool bare_metal = false;
  /// A first guess at the flash of a split in the if-else layout.
  double if_else_split_bytes = 0;
  std::map<std::string, Price> table_prices;
  Toolchain toolchain;
};

const std::vector<Cpu>& all_cpus();
/// "aarch64, armv7, ..."
std::string cpu_names();
/// Throws Error, with the list of names, for any other text.
const Cpu& cpu_named(std::string_view name);
inline const char* name_of(const Cpu& cpu) { return cpu.name.c_str(); }

}  // namespace sapwood
