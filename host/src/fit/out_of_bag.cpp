// Out-of-bag accuracy and R2, over the rows that some tree left out.
#include "fit/out_of_bag.hpp"

#include "sapwood/codegen/error.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

/// The mean over the outputs. An output that does not vary scores 1 if it is met exactly, and otherwise 0.
double r2(const Dataset& data, const std::vector<Prediction>& predictions, const std::vector<std::uint32_t>& rows) {
  double total = 0;
  for (std::uint32_t output = 0; output < data.targets.columns; ++output) {
    const auto first = data.targets.at<double>(rows[0], output);
    double shift = 0;
    for (const std::uint32_t row : rows) shift += data.targets.at<double>(row, output) - first;
    const double mean = first + shift / static_cast<double>(rows.size());
    double variation = 0;
    double error = 0;
    for (const std::uint32_t row : rows) {
      const auto target = data.targets.at<double>(row, output);
      variation += (target - mean) * (target - mean);
      error += (target - predictions[row].value(output)) * (target - predictions[row].value(output));
    }
    total += variation > 0 ? 1 - error / variation : error == 0 ? 1 : 0;
  }
  return total / data.targets.columns;
}

double accuracy(const Dataset& data, const std::vector<Prediction>& predictions,
                const std::vector<std::uint32_t>& rows) {
  double right = 0;
  for (const std::uint32_t row : rows) right += predictions[row].label() == data.targets.at<std::uint32_t>(row) ? 1 : 0;
  return right / static_cast<double>(rows.size());
}

}  // namespace

OutOfBag score_out_of_bag(const Model& model, const Dataset& data, const Trainer& trainer) {
  const std::uint32_t rows = data.features.rows;
  const std::size_t words = predictor_bytes(model.header()) / sizeof(std::int64_t);
  std::vector<std::int64_t> sums(rows * words);
  std::vector<Prediction> predictions;
  predictions.reserve(rows);
  for (std::uint32_t row = 0; row < rows; ++row) predictions.emplace_back(model, &sums[row * words], 0).clear();

  std::vector<std::uint32_t> counts(rows);
  std::vector<bool> covered(rows);
  for (const Tree tree : model.trees()) {
    trainer.count_draws(tree.header().number, counts.data());
    for (std::uint32_t row = 0; row < rows; ++row) {
      if (counts[row] != 0) continue;
      predictions[row].add(tree, tree.find_leaf(MatrixRow{&data.features, row}).word);
      covered[row] = true;
    }
  }

  // A row of weight 0 takes no part in training, nor in its score.
  std::vector<std::uint32_t> scored;
  double taking_part = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (data.weights.data != nullptr && data.weights.at<double>(row) == 0) continue;
    ++taking_part;
    if (covered[row]) scored.push_back(row);
  }
  if (scored.empty()) throw Error("every tree drew every row, so there is no out-of-bag score; train more trees");
  const bool classifies = model.header().task == Task::classify;
  return {classifies ? accuracy(data, predictions, scored) : r2(data, predictions, scored),
          static_cast<double>(scored.size()) / taking_part};
}

}  // namespace sapwood
