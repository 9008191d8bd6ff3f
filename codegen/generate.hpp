// Compiles a model into standalone C and C++ source.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codegen/interface/class_values.hpp"
#include "codegen/interface/input_type.hpp"
#include "codegen/text/identifiers.hpp"
#include "host/core/cpu.hpp"

namespace sapwood {

struct GenerateOptions {
  /// The prefix of every generated name. It must be a C identifier.
  std::string name = "model";
  Layout layout = Layout::automatic;
  /// The type of the predictor's features: any Element but float64. A window model has its own type of samples instead.
  Element input = Element::float32;
  /// Empty for one self-contained header. Otherwise the file name under which the source includes its small header.
  std::string header_name{};
  /// If it has rows, a few of them go into a function NAME_self_test, with the runtime's answers.
  /// For a window model they are samples, in time order.
  Matrix test_rows{};
  /// If there is one, Layout::automatic is the fastest layout for it.
  std::optional<Cpu> cpu{};
  /// If not 0, a window model gets NAME_smooth, which gives the commonest of so many labels.
  std::uint32_t smoothing = 0;
  /// Whether verify() measures NAME_predict_confidence together with NAME_predict. It changes no code.
  bool measures_confidence = false;
  /// Whether verify() finds the flash of every function, which takes a link each.
  bool measures_each_function = false;
};

struct GeneratedCode {
  std::string header;
  /// Empty for a self-contained header.
  std::string source;
  /// What Layout::automatic chose.
  Layout layout = Layout::if_else;
  /// The names of the public functions.
  std::vector<std::string> functions{};
};

/// Throws Error for options that cannot give the model's answers.
GeneratedCode generate(const Model& model, const Description& description, const GenerateOptions& options);

/// Whether a file that begins with `text` is a header or a source from generate(), of any version.
bool is_generated(std::string_view text);

}  // namespace sapwood
