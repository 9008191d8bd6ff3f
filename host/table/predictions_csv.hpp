// Writes predictions as CSV: a header, and a line for each row.
#pragma once

#include <functional>

#include "host/core/output_file.hpp"
#include "host/model/model_file.hpp"
#include "host/model/predict.hpp"

namespace sapwood::tables {

enum class Answer : std::uint8_t { prediction, probabilities, scores, leaves };

/// Further cells for the end of each line, each after a comma.
struct LastCells {
  std::string names;
  std::function<void(std::string& line, std::uint32_t row)> append;
};

struct CsvRequest {
  /// It must suit the model.
  Answer answer = Answer::prediction;
  PredictOptions options;
  /// Whether a label that a spreadsheet would run as a formula is left without its leading apostrophe.
  bool verbatim = false;
  LastCells last{};
  /// If there are any, they are written in place of the model's own.
  std::vector<std::int32_t> labels{};
  /// Each is the number of rows above a line of empty cells, which stands for one that was left out.
  std::vector<std::uint32_t> gaps{};
};

/// In quotes if need be. Unless `verbatim`, a formula gets an apostrophe, and a note.
std::string csv_cell(std::string text, bool verbatim, std::vector<std::string>& notes);

/// Returns a note on each name that was changed.
std::vector<std::string> write_predictions(const ModelFile& file, const Matrix& rows, const CsvRequest& request,
                                           OutputFile& out);

}  // namespace sapwood::tables
