// The options that `generate` and `verify` share.
#pragma once

#include <optional>

#include "command.hpp"
#include "sapwood/codegen/generate.hpp"

namespace sapwood::cli {

/// Only what the user gave.
struct PredictorOptions {
  std::string name;
  std::optional<Layout> layout;
  std::optional<Element> input;

  void declare(Syntax& syntax);
  /// `stem` is the file's name from which the default name is made.
  [[nodiscard]] GenerateOptions resolve(const std::string& stem) const;
};

/// Such as "float" or "uint8". Throws Error for any other text.
Element input_named(std::string_view name);

}  // namespace sapwood::cli
