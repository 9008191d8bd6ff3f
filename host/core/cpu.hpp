// The CPUs that generated code can be compiled for, run on and measured on. Each is a folder under toolchains/, or a
// user's own file, and docs/adding-a-cpu.md says what the fields of its description mean.
#pragma once

#include <map>
#include <optional>

#include "host/core/process.hpp"

namespace sapwood {

/// What a piece of a table predictor costs: for each copy, and for each run.
struct Price {
  unsigned bytes;
  unsigned instructions;
};

/// What a function of a window predictor costs: its code, and instructions for a call and for a round of its loop.
struct WindowPrice {
  unsigned bytes;
  unsigned per_call;
  unsigned per_round;
};

/// How long instructions take on an in-order core whose memory has no wait states. All times are in cycles.
struct Timings {
  struct Instruction {
    /// Until the next instruction can start.
    unsigned issue = 1;
    /// Until another can use its result.
    unsigned latency = 1;
  };
  /// Which two neighbours start in the same cycle.
  enum class Pairs { none, folded_it, short_and_simple, any };

  /// By patterns of mnemonics, such as "ldr*".
  std::map<std::string, Instruction> instructions;
  unsigned taken_branch = 0;
  unsigned list_words_per_cycle = 1;
  /// How much earlier than other operands an address is needed.
  unsigned address_lead = 0;
  bool overlaps_loads = false;
  Pairs pairs = Pairs::none;
};

/// How this machine compiles and runs a CPU's code. In any option, "{board}" stands for the board's name.
struct Toolchain {
  std::string compiler;
  /// What comes before "size" and "nm" in those programs' names.
  std::string prefix;
  /// The prefix of the GNU tools of a cross compiler, such as "arm-none-eabi".
  std::string triple;
  std::string packages;
  /// Only then can a function be linked alone. The own compilers of Windows and macOS make other formats.
  bool makes_elf = true;
  Command flags;
  std::string optimisation;
  /// If not empty, this compiles the code under test in place of `compiler`, which still links it.
  Command own_compiler;
  /// For the code under test. They come last, and so win.
  Command own_flags;
  Command link_options;
  Command board_link_options;
  Command footprint_link_options;
  /// Empty if the code runs natively.
  std::string emulator;
  /// If not empty, the arguments with which this machine's C compiler builds the emulator.
  Command emulator_build;
  Command emulator_options;
  std::string emulator_packages;
  /// Empty if it runs one way or the other.
  std::string why_it_cannot_run;
  std::vector<std::string> boards;
  std::vector<std::string> sources;
  /// The texts of the start-up code and linker scripts, by their names.
  std::map<std::string, std::string> files;
};

struct Cpu {
  /// As users write it, such as "cortex-m4". A user's own has its file's name, without the folders.
  std::string name;
  /// It runs on an emulated board, where instructions are counted.
  bool bare_metal = false;
  /// As CMake names the architecture: "arm", "riscv32", "avr", ...
  std::string processor;
  bool helium = false;
  unsigned double_bits = 64;
  /// The flash of its largest chip, where that is a limit worth knowing.
  std::size_t most_flash_bytes = SIZE_MAX;
  /// The most that a search lets a window model take.
  std::size_t most_ram_bytes = SIZE_MAX;
  /// The flash of the small chips that `auto` keeps a predictor within if it can, in rising order.
  std::vector<std::size_t> chip_flash_bytes;
  /// A first guess at the flash of a split in the if-else layout.
  double if_else_split_bytes = 0;
  std::map<std::string, Price> table_prices;
  std::map<std::string, WindowPrice, std::less<>> window_prices;
  /// None where the emulator counts cycles itself.
  std::optional<Timings> timings;
  Toolchain toolchain;
};

const std::vector<Cpu>& all_cpus();
/// "aarch64, armv7, ..."
std::string cpu_names();
/// One of all_cpus(), or the CPU that a file ending in .json describes. Throws Error for any other text.
Cpu cpu_named(std::string_view name);
/// The same for a name that a model file holds, but it never reads a file: a description names programs to run, and a
/// model may come from anyone. So a user's own CPU comes back with only its name.
Cpu recorded_cpu(std::string_view name);
inline const char* name_of(const Cpu& cpu) { return cpu.name.c_str(); }

/// The CPU with the user's own compiler, and further flags with spaces between them. Either may be empty.
Cpu with_compiler(Cpu cpu, const std::string& compiler, const std::string& flags);

}  // namespace sapwood
