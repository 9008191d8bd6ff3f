// The functions through which a predictor gives its model's outputs.
#pragma once

#include <string>
#include <vector>

#include "sapwood/model.hpp"

namespace sapwood::codegen {

/// `type` and `count` are templates for a Printer.
struct OutputFunction {
  /// Without the predictor's prefix.
  std::string name;
  std::string type;
  /// Empty if the function returns one value. Otherwise the macro that counts the values that it writes.
  std::string count;
};

/// The first is NAME_predict, or an embedding's NAME_apply, which NAME_predict_batch repeats for many rows.
std::vector<OutputFunction> output_functions(const format::Header& header);

}  // namespace sapwood::codegen
