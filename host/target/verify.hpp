// Checks that a generated predictor, compiled for a CPU and run there, gives the runtime's answers bit for bit.
#pragma once

#include "codegen/generate.hpp"
#include "host/target/compiled_code.hpp"
#include "host/window/recordings.hpp"

namespace sapwood {

struct FunctionFlash {
  std::string function;
  std::size_t bytes = 0;
};

struct Verification {
  std::size_t rows = 0;
  /// The rows on which any function differs from the runtime.
  std::size_t mismatches = 0;
  /// For the user: the first such row, the function and both answers. Empty if there is none.
  std::string first_mismatch;
  /// The generated functions that were compared.
  std::vector<std::string> functions;
  Layout layout = Layout::if_else;
  /// NAME_predict linked alone (NAME_apply for an embedding), with its tables and library routines.
  /// For a window model, with NAME_push and NAME_reset; and with what else the options ask for.
  std::size_t flash_bytes = 0;
  /// The functions that this counts.
  std::vector<std::string> measured;
  /// Of every generated function. First comes NAME_predict alone, and then what each of the others adds to it.
  /// Empty unless the options ask for it, and where functions cannot be linked alone.
  std::vector<FunctionFlash> function_flash;
  /// The static data and the stack of NAME_predict, or of NAME_predict_confidence if that is measured. Only on
  /// microcontrollers, like its cost.
  /// A window model adds its state to the one, and a hop of pushes to the other.
  std::size_t ram_bytes = 0;
  std::optional<Cost> cost;
  /// "native", the qemu program, or the emulated board.
  std::string machine;
};

/// `features` has a column for each of the model's features. `options.header_name` is ignored.
/// Throws Error if a tool is missing, or if the input type cannot hold a value of a feature that the model uses.
Verification verify(const Model& model, const Description& description, const GenerateOptions& options, const Cpu& cpu,
                    const Matrix& features);
/// For a window model: pushes each recording's samples, and compares the features and the answers of every window.
Verification verify(const Model& model, const Description& description, const GenerateOptions& options, const Cpu& cpu,
                    const Recordings& recordings);

/// The functions whose flash a budget covers. The first is the one that predicts.
std::vector<std::string> budgeted_functions(const Model& model, const GenerateOptions& options);

}  // namespace sapwood
