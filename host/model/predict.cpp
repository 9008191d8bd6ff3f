#include "host/model/predict.hpp"

#include <algorithm>

#include "host/core/executor.hpp"
#include "host/core/require.hpp"

namespace sapwood {
namespace {

/// Fewer walks of a tree than this take less time than starting a thread.
constexpr std::uint64_t walks_a_thread = 50'000;

/// Counting the cores may read files, which would be most of the time for a few rows.
std::size_t threads_for(const Model& model, std::uint64_t rows, unsigned wanted) {
  const std::uint64_t worthwhile = std::min(rows, rows * model.n_trees() / walks_a_thread);
  if (worthwhile <= 1) return 1;
  return std::min<std::uint64_t>(worthwhile, threads_or_cores(wanted));
}

BatchOutput from_row(BatchOutput output, std::size_t row, const Model& model, std::uint32_t stages) {
  const auto skip = [row](auto*& results, std::size_t width) {
    if (results != nullptr) results += row * width;
  };
  const Outputs outputs = outputs_of(model.header());
  skip(output.labels, outputs.labels);
  skip(output.confidences, outputs.labels);
  skip(output.probabilities, outputs.probabilities);
  skip(output.scores, outputs.scores + outputs.anomaly_scores);
  skip(output.values, outputs.values);
  skip(output.leaves, trees_in(model, stages));
  skip(output.columns, trees_in(model, stages));
  return output;
}

}  // namespace

Matrix slice_rows(const Matrix& matrix, std::uint32_t first, std::uint32_t count) {
  Matrix slice = matrix;
  slice.data = matrix.visit([&](const auto* values) -> const void* { return values + first * matrix.row_stride; });
  slice.rows = count;
  return slice;
}

std::uint32_t trees_in(const Model& model, std::uint32_t stages) {
  return stages >= n_stages(model) ? model.n_trees() : stages * model.trees_per_stage();
}

void predict(const Model& model, const Matrix& rows, const BatchOutput& output, const PredictOptions& options) {
  const std::size_t parts = threads_for(model, rows.rows, options.threads);
  const std::size_t words = batch_bytes(model) / 8 + 1;
  std::vector<std::uint64_t> workspaces(parts * words);
  Executor(static_cast<unsigned>(parts)).for_each(parts, [&](std::size_t part, unsigned) {
    const auto first = static_cast<std::uint32_t>(std::uint64_t{rows.rows} * part / parts);
    const auto end = static_cast<std::uint32_t>(std::uint64_t{rows.rows} * (part + 1) / parts);
    require(predict_batch(model, slice_rows(rows, first, end - first), from_row(output, first, model, options.stages),
                          {&workspaces[part * words], 8 * words}, options));
  });
}

}  // namespace sapwood
