// Rows in the form that a generated predictor takes.
#pragma once

#include <string>

#include "host/model/description.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

struct InputRows {
  /// Row after row.
  std::string bytes;
  std::size_t row_bytes = 0;
};

/// Throws Error, naming the row and the column, if `input` cannot hold a value of a feature that the model uses.
/// Such a value of any other feature becomes 0.
InputRows input_rows(const Model& model, const Description& description, Element input, const Matrix& features);

}  // namespace sapwood
