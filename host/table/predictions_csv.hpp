// Writes predictions as CSV: a header, and a line for each row.
#pragma once

#include "host/core/output_file.hpp"
#include "host/model/model_file.hpp"
#include "host/model/predict.hpp"

namespace sapwood::tables {

enum class Answer : std::uint8_t { prediction, probabilities, scores, leaves };

struct CsvRequest {
  /// It must suit the model.
  Answer answer = Answer::prediction;
  PredictOptions options;
  /// Whether a label that a spreadsheet would run as a formula is left without its leading apostrophe.
  bool verbatim = false;
};

/// Returns a note on each name that was changed.
std::vector<std::string> write_predictions(const ModelFile& file, const Matrix& rows, const CsvRequest& request,
                                           OutputFile& out);

}  // namespace sapwood::tables
