// Predicts for a table of rows, on all cores.
#pragma once

#include "sapwood/predict_batch.hpp"

namespace sapwood {

struct PredictOptions : BatchOptions {
  /// 0 means one for each core.
  unsigned threads = 0;
};

/// `count` rows of `matrix`, from row `first` on.
Matrix slice_rows(const Matrix& matrix, std::uint32_t first, std::uint32_t count);

/// The trees of the first `stages` stages: the width of BatchOutput's leaves and columns.
std::uint32_t trees_in(const Model& model, std::uint32_t stages);

/// predict_batch(), with the workspaces found. Throws Error.
void predict(const Model& model, const Matrix& rows, const BatchOutput& output, const PredictOptions& options = {});

}  // namespace sapwood
