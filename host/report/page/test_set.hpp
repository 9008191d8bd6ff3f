// The rows that the report tries a model on.
#pragma once

#include <string>
#include <vector>

#include "host/model/model_file.hpp"
#include "host/model/predict.hpp"
#include "host/model/scaled_weights.hpp"
#include "host/timeline/timeline.hpp"

namespace sapwood::report {

struct TestSet {
  std::string name;
  /// With targets, if the model has any.
  Dataset data;
  PredictOptions options;
  /// On how the table was read.
  std::vector<std::string> notes;
  ScaledWeights weights{data.weights};
  /// The files and folders besides `name`.
  std::size_t further_paths = 0;
  /// For a window model, whose `data` is that of the windows.
  const timeline::Timeline* timeline = nullptr;
  const Windows* windows = nullptr;
  /// The label of the rows that should raise no alarm. An isolation forest's targets are then 0 for those, and else 1.
  std::optional<std::string> normal{};

  [[nodiscard]] std::uint32_t rows() const { return data.features.rows; }
  [[nodiscard]] bool is_weighted() const { return data.weights.data != nullptr; }
  [[nodiscard]] double weight(std::uint32_t row) const { return weights[row]; }
};

}  // namespace sapwood::report
