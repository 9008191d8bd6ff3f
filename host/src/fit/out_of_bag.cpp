// Out-of-bag accuracy and R2, over the rows that some tree left out.
#include "fit/out_of_bag.hpp"

#include "assess/tally.hpp"
#include "sapwood/codegen/error.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

/// The accuracy or R2 of the rows whose flag in `scored` is 1.
double score_of(const Model& model, Dataset data, const std::vector<Prediction>& predictions,
                const std::vector<std::uint8_t>& scored) {
  data.weights = column(scored.data(), data.features.rows);
  const Truth truth(model, data);
  Tally tally(truth);
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    if (truth.classifies()) tally.add_label(row, predictions[row].label());
    for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(row, k, predictions[row].value(k));
  }
  return truth.classifies() ? tally.metrics().accuracy : tally.metrics().r2;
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
  std::vector<std::uint8_t> scored(rows);
  double n_scored = 0;
  double taking_part = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (data.weights.data != nullptr && data.weights.at<double>(row) == 0) continue;
    ++taking_part;
    scored[row] = covered[row] ? 1 : 0;
    n_scored += scored[row];
  }
  if (n_scored == 0) throw Error("every tree drew every row, so there is no out-of-bag score; train more trees");
  return {score_of(model, data, predictions, scored), n_scored / taking_part};
}

}  // namespace sapwood
