// Predicts many rows.
#include "sapwood/predict_batch.hpp"

namespace sapwood {
namespace {

void write_row(const format::Header& header, const Prediction& prediction, const BatchOutput& out, std::size_t row) {
  if (header.task == Task::classify) {
    if (out.labels != nullptr) out.labels[row] = static_cast<std::int32_t>(prediction.label());
    if (out.probabilities != nullptr) prediction.probabilities(out.probabilities + row * header.n_outputs);
    if (out.scores != nullptr) prediction.scores(out.scores + row * n_scores(header));
  } else if (header.link == Link::anomaly) {
    if (out.labels != nullptr) out.labels[row] = prediction.inlier_sign();
    if (out.scores != nullptr) out.scores[row] = prediction.anomaly_score();
  } else if (header.task == Task::regress && out.values != nullptr) {
    for (std::uint32_t k = 0; k < header.n_outputs; ++k) out.values[row * header.n_outputs + k] = prediction.value(k);
  }
}

}  // namespace

std::size_t batch_bytes(const Model& model) { return predictor_bytes(model.header()); }

Status predict_batch(const Model& model, const Matrix& rows, const BatchOutput& output, Bytes workspace,
                     const BatchOptions& options) {
  if (const Status status = Predictor().start(model, workspace); !status.ok()) return status;
  if (rows.columns != model.n_features()) return Code::shape_mismatch;
  if (!is_available(options.kernel)) return Code::kernel_unavailable;
  const std::uint32_t count =
      options.stages < n_stages(model) ? options.stages * model.trees_per_stage() : model.n_trees();
  Prediction prediction(model, workspace.data, 0);
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    prediction.clear();
    std::size_t at = std::size_t{row} * count;
    std::uint32_t first = 0;
    for (const Tree tree : Trees(&(*model.trees()).header(), count)) {
      const Leaf leaf = tree.find_leaf(MatrixRow{&rows, row});
      prediction.add(tree, leaf.word);
      if (output.leaves != nullptr) output.leaves[at] = leaf.node;
      if (output.columns != nullptr) output.columns[at] = first + leaf.word;
      first += tree.n_leaves();
      ++at;
    }
    write_row(model.header(), prediction, output, row);
  }
  return Code::ok;
}

}  // namespace sapwood
