// The parts of a generated predictor that are the same in every layout.
#pragma once

#include "codegen/generate.hpp"
#include "codegen/layouts/layout.hpp"

namespace sapwood::codegen {

/// A function of the predictor's C interface.
struct PublicFunction {
  std::string comment;
  std::string signature;
  std::string body;

  /// "fan_class_name" for the signature "const char *fan_class_name(int32_t predicted)".
  [[nodiscard]] std::string name() const {
    const std::string start = signature.substr(0, signature.find('('));
    return start.substr(start.find_last_of(" *") + 1);
  }
};

/// What NAME_predict (an embedding's NAME_apply) gives for one row.
struct ResultShape {
  explicit ResultShape(const Lowered& model);

  /// Templates for a Printer.
  std::string function;
  std::string type;
  /// Empty if the function returns one value. Otherwise the macro that counts the values that it writes.
  std::string count;
};

/// A further function, which writes floats.
struct FloatOutput {
  std::string function;
  /// A template for the macro that counts them.
  std::string count;
};
std::vector<FloatOutput> float_outputs(const format::Header& header);

/// What a predictor is made from.
struct Origin {
  std::uint32_t model_checksum;
  /// As the command takes them.
  std::string options;
};

/// The comment that opens the header.
std::string print_banner(const Job& job, const Origin& origin);
/// The macros that give programs the same facts.
std::string print_origin(const Job& job, const Origin& origin);
/// The macros, types and enums that users see.
std::string print_declarations(const Job& job, const std::vector<std::int32_t>& class_values);
/// The C++ namespace.
std::string print_namespace(const Job& job);

/// What layouts build on, as layout.hpp lists it, but for @_answer; and the undoing of its macros.
std::string print_prelude(const Job& job);
std::string print_epilogue(const Job& job);

/// The private functions that turn sums into probabilities and scores. `calibration` may be null.
std::string print_links(const Job& job, const format::Calibration* calibration);

std::vector<PublicFunction> public_functions(const Job& job, const LayoutCode& layout);

struct SelfTest {
  std::string tables;
  PublicFunction function;
};
SelfTest print_self_test(const Job& job, const Model& model, const std::vector<std::int32_t>& class_values,
                         const Matrix& rows);

/// Such as "uint8_t".
std::string input_type(Element input);

}  // namespace sapwood::codegen
