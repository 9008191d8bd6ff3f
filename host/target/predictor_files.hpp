// Settles which predictor a user asked for, and writes it as a header or as a source file with its header.
#pragma once

#include <optional>
#include <string>

#include "codegen/generate.hpp"
#include "host/model/model_file.hpp"

namespace sapwood {

/// Only what the user gave. The rest is what the model was budgeted for, or else the default.
struct PredictorChoice {
  std::string name;
  Layout layout = Layout::automatic;
  std::optional<Element> input{};
  std::optional<Cpu> cpu{};
  std::uint32_t smoothing = 0;

  /// The default name is made from `stem`.
  [[nodiscard]] GenerateOptions resolve(const ModelFile& file, const std::string& stem = "model") const;
};

/// The CPU that the model was budgeted for, or else the host.
Cpu default_cpu(const ModelFile& file);

/// `output` itself if it names a header or is `-`, and NAME.h for NAME.c or NAME.cpp. Throws Error for other endings.
std::string header_for(const std::string& output);

/// Writes `output` and header_for() it, both or neither, and refuses to replace a file that sapwood did not write.
/// `test_rows` is as in GenerateOptions. Returns the layout.
Layout write_predictor(const ModelFile& file, const PredictorChoice& choice, const std::string& output,
                       const Matrix& test_rows = {});

}  // namespace sapwood
