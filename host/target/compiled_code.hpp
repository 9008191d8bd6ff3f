// C code compiled for a CPU, to measure and to run: a generated predictor, or any other tool's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/core/cpu.hpp"
#include "host/core/process.hpp"
#include "sapwood/bytes.hpp"

namespace sapwood {

/// What one function adds to a program, with the tables and the library routines that it needs.
struct Footprint {
  std::size_t flash_bytes = 0;
  /// .data and .bss.
  std::size_t ram_bytes = 0;
};

/// For memory with no wait states.
struct Cycles {
  double mean = 0;
  std::uint64_t max = 0;
  /// By a simulator of the chip. Otherwise they are estimated from the instructions that ran.
  bool are_counted = false;

  [[nodiscard]] const char* how_found() const { return are_counted ? "counted" : "estimated"; }
};

/// What one call takes on a microcontroller, from the function's first instruction to its return.
struct Cost {
  double instructions_mean = 0;
  std::uint32_t instructions_max = 0;
  /// For any row: the frames along the deepest chain of calls, library routines included.
  std::uint32_t stack_bytes = 0;
  std::optional<Cycles> cycles{};
  /// For the user, if there are none.
  std::string why_no_cycles{};
  /// Of a stream.
  std::size_t state_bytes = 0;
};

/// A function to call on every row.
struct Call {
  enum class Form {
    returns,  // result = function(row)
    fills,    // function(row, results)
    batch,    // function(rows, n_rows, results)
    percent,  // label = function(row, &percent), whose results are two int32s
    smooths,  // result = function(state, the result of `source` for the state)
  };

  /// The header declares it.
  std::string function;
  Form form = Form::returns;
  /// The size of one row's results.
  std::size_t result_bytes = 4;
  std::string source{};
};

/// Samples for a predictor that takes windows. Its functions are called on its state, for each window.
struct Stream {
  /// The prefix of NAME_push, NAME_reset and NAME_state_t.
  std::string name;
  std::uint32_t length = 0;
  std::uint32_t hop = 0;
  std::size_t sample_bytes = 0;
  /// The bytes of each recording's samples, up to the end of its last window.
  std::vector<std::string> recordings{};
};

struct Execution {
  /// For each call, the bytes of its results, row after row.
  std::vector<std::string> results;
  /// Of the first call, which is no batch. Only on microcontrollers.
  std::optional<Cost> cost;
  /// "native", the qemu program, or the emulated board.
  std::string machine;
};

/// Throws Error unless this machine can run the CPU's code, natively or under an emulator.
void require_runnable(const Cpu& cpu);
/// Throws Error unless the CPU is one whose cycles a run gives.
void require_cycles(const Cpu& cpu);

/// All functions throw Error. One object serves one thread at a time.
class CompiledCode {
 public:
  /// The name under which the source may include the header.
  static constexpr const char* header_name = "predictor.h";

  /// Compiles `source` as C, with the CPU's flags and optimisation, and then `flags`.
  CompiledCode(Cpu cpu, std::string_view header, std::string_view source, Command flags = {});

  /// Links `function` alone, for the first board whose flash holds it.
  [[nodiscard]] Footprint footprint(const std::string& function) const { return footprint_of({function}); }
  [[nodiscard]] Footprint footprint_of(const std::vector<std::string>& functions) const;
  /// The names of all the functions and objects that footprint_of() counts.
  [[nodiscard]] std::vector<std::string> symbols_of(const std::vector<std::string>& functions) const;
  /// Makes the calls on each of the `rows`, which lie one after the other as the functions take them.
  [[nodiscard]] Execution run(const std::vector<Call>& calls, ConstBytes rows, std::size_t row_bytes) const;
  /// The same for each window. The cost is then that of a hop of pushes and the first call.
  [[nodiscard]] Execution run(const std::vector<Call>& calls, const Stream& stream) const;

 private:
  /// Compiles the source unless that is done. Returns the name of the object file, without its ending.
  std::string compile_for(const std::string& board) const;
  /// Returns the name of a file with the functions and only what they need, or with all where that cannot be linked.
  [[nodiscard]] std::string file_with(const std::vector<std::string>& functions) const;
  [[nodiscard]] Execution run_as_process(const std::vector<Call>& calls, std::size_t n_rows) const;
  /// A row's cost is that of so many spans, each of which is a call of one of the `measured` functions.
  [[nodiscard]] Execution run_on_board(const std::vector<Call>& calls, const std::vector<std::uint32_t>& spans_of_rows,
                                       const std::vector<std::string>& measured) const;

  Cpu cpu_;
  Command flags_;
  ScratchDirectory directory_;
};

}  // namespace sapwood
