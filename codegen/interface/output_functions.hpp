// The functions through which a predictor gives its model's outputs, and what each must give.
#pragma once

#include <string>
#include <vector>

#include "sapwood/data.hpp"
#include "sapwood/model.hpp"

namespace sapwood::codegen {

enum class Number { int16, int32, uint32, float32, float64 };

/// `type` and `count` are templates for a Printer.
struct OutputFunction {
  /// Without the predictor's prefix.
  std::string name;
  std::string type;
  /// Empty if the function returns one value. Otherwise the macro that counts the values that it writes.
  std::string count;
  /// What those two stand for.
  Number number;
  std::uint32_t n_numbers;
  /// Whether it returns a label and writes a uint8_t. As results, those count as two int32s.
  bool writes_percent = false;

  [[nodiscard]] std::size_t number_bytes() const { return number == Number::float64 ? 8 : 4; }
};

/// The first is NAME_predict, or an embedding's NAME_apply, which NAME_predict_batch repeats for many rows.
std::vector<OutputFunction> output_functions(const format::Header& header, unsigned double_bits = 64);

/// For each of output_functions(), the bytes of the runtime's answers for `rows`, row after row.
/// Where double has 32 bits, a regressor's offset is rounded to a float, and added as one.
std::vector<std::string> expected_results(const Model& model, const std::vector<std::int32_t>& class_values,
                                          const Matrix& rows, unsigned double_bits = 64);

}  // namespace sapwood::codegen
