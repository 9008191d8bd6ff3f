// The public face of a generated predictor, which is the same in every layout.
#pragma once

#include "codegen/interface/output_functions.hpp"
#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// A function of the predictor's C interface.
struct PublicFunction {
  std::string comment;
  std::string signature;
  std::string body;
  /// The private tables and functions that only this one needs.
  std::string support{};

  /// "fan_class_name" for the signature "const char *fan_class_name(int32_t predicted)".
  [[nodiscard]] std::string name() const {
    const std::string start = signature.substr(0, signature.find('('));
    return start.substr(start.find_last_of(" *") + 1);
  }
};

/// What a predictor is made from.
struct Origin {
  std::uint32_t model_checksum;
  /// As the command takes them.
  std::string options;
  /// 0 if the model has none.
  std::uint64_t fingerprint;
  /// Of a window model's samples, or 0 if it is not known.
  double rate;
};

/// The comment that opens the header.
std::string print_banner(const Job& job, const Origin& origin);
/// The macros that give programs the same facts.
std::string print_origin(const Job& job, const Origin& origin);
/// The macros, types and enums that users see.
std::string print_declarations(const Job& job, const std::vector<std::int32_t>& class_values);
/// The C++ namespace.
std::string print_namespace(const Job& job);

/// Defines @_full_sums for a model with classes, and the bodies of the public functions that call it.
/// `calibration` may be null.
std::string print_full_sums(const Job& job);
std::string probabilities_body(const Job& job, const format::Calibration* calibration);
std::string print_calibration_scales(const Job& job, const format::Calibration* calibration);
std::string scores_body(const Job& job);
std::string anomaly_body(const Job& job);
/// Defines the links that the code in `callers` needs.
std::string print_links(const Job& job, const std::string& callers);

/// For a classifier, these define @_wide_t, which the links use, and @_sums_and_class unless the layout has.
std::string print_wide_type(const Job& job);
std::string print_sums_and_class(const Job& job, const LayoutCode& layout);
/// It follows print_calibration_scales().
PublicFunction confidence_function(const Job& job, const Model& model);

std::vector<PublicFunction> public_functions(const Job& job, const LayoutCode& layout, const Model& model);

PublicFunction print_self_test(const Job& job, const Model& model, const std::vector<std::int32_t>& class_values,
                               const Matrix& rows);

}  // namespace sapwood::codegen
