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

/// A scale takes 2 bytes, so with more than this many a confidence would add over 300 bytes on a Cortex-M4.
inline constexpr std::uint32_t most_class_scales = 32;

/// Whether a budget calibrates this model with a scale for each class, and not with one for all. A single tree always
/// has them, since its leaves may hold nothing else to tell a sure answer from an unsure one.
inline bool gets_class_scales(const format::Header& header) {
  return header.n_outputs <= most_class_scales || header.n_trees == 1;
}

/// Of `description`, only the classes matter. docs/layouts.md says how the bounds are found.
/// With `confidence`, a classifier's cover NAME_predict_confidence too, with any calibration that the model may get.
TableCost table_cost(const Model& model, const Description& description, Element input, const Cpu& cpu,
                     bool confidence = false);

}  // namespace sapwood
