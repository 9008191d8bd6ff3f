// Upper bounds on what verify() reports for the table layout, found without a compiler.
#pragma once

#include <optional>

#include "codegen/window/window_cost.hpp"
#include "host/core/cpu.hpp"
#include "host/model/description.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

struct TableCost {
  /// At least Verification::flash_bytes.
  std::size_t flash_bytes = 0;
  /// The part of that which is constant tables. It is exact for packed splits, and a faster form has fewer.
  std::size_t data_bytes = 0;
  /// The splits that the passes leave.
  std::size_t n_splits = 0;
  /// At least the instructions of a prediction for any row. Only on microcontrollers.
  std::optional<std::uint64_t> instructions;
  /// For a window model, the part of those figures that is not the trees'. Its RAM is all of the predictor's.
  WindowCost window{};
};

/// Of `description`, only the classes matter. docs/generated-code.md says how tight the bounds are.
/// With `confidence`, a classifier's cover NAME_predict_confidence too, with any calibration that the model may get.
TableCost table_cost(const Model& model, const Description& description, Element input, const Cpu& cpu,
                     bool confidence = false);

}  // namespace sapwood
