// Out-of-bag accuracy and R2, over the rows that some tree left out.
//
// A tree's draws can only be made again for all rows at once, while a row's sums may take 8 bytes for each of a
// thousand classes. So the draws are kept as one bit for each tree and row, for as long a run of rows as fits, and
// each run is predicted in small batches.
#include "host/fit/out_of_bag.hpp"

#include <algorithm>

#include "host/core/error.hpp"
#include "host/core/require.hpp"
#include "host/model/predict.hpp"
#include "host/model/tally.hpp"
#include "sapwood/predict.hpp"
#include "train/ensembles/leaf_of_row.hpp"

namespace sapwood {
namespace {

/// For each row of the table: its count of draws, and whether it is scored.
constexpr std::size_t bytes_per_table_row = sizeof(std::uint32_t) + sizeof(std::uint8_t);
/// More would not stay in the cache.
constexpr std::size_t most_batch_bytes = std::size_t{1} << 20;
/// More would save little: the draws take a small part of the time that walking the trees does.
constexpr std::size_t most_run_bytes_per_table_row = 64;

constexpr std::size_t bytes_per_run_row(std::uint32_t trees) { return trees / 8 + 1; }
constexpr std::size_t bytes_per_batch_row(std::size_t sums_bytes) { return sums_bytes + sizeof(Prediction); }

/// Which trees left out each row of a run.
class LeftOut {
 public:
  LeftOut(const Model& model, const Trainer& trainer, std::uint32_t table_rows, std::uint32_t first, std::uint32_t end)
      : first_(first), rows_(end - first), bits_(rows_ * model.n_trees()) {
    std::vector<std::uint32_t> counts(table_rows);
    std::size_t at = 0;
    for (const Tree tree : model.trees()) {
      require(trainer.count_draws(tree.header().number, counts.data()));
      for (std::uint32_t row = first; row < end; ++row) bits_[at++] = counts[row] == 0;
    }
  }

  [[nodiscard]] bool has(std::size_t tree, std::uint32_t row) const { return bits_[tree * rows_ + (row - first_)]; }

 private:
  std::uint32_t first_;
  std::size_t rows_;
  std::vector<bool> bits_;
};

/// A row of weight 0 takes no part in training, nor in its score.
bool takes_part(const Dataset& data, std::uint32_t row) {
  return data.weights.data == nullptr || data.weights.at<double>(row) != 0;
}

/// 1 for each row that takes part and that some tree left out, of which there are at most `most`.
std::vector<std::uint8_t> scored_rows(const Model& model, const Dataset& data, const Trainer& trainer,
                                      std::uint32_t most) {
  std::vector<std::uint8_t> scored(data.features.rows);
  std::vector<std::uint32_t> counts(data.features.rows);
  std::uint32_t found = 0;
  for (const Tree tree : model.trees()) {
    if (found == most) break;
    require(trainer.count_draws(tree.header().number, counts.data()));
    for (std::uint32_t row = 0; row < data.features.rows; ++row) {
      if (scored[row] != 0 || counts[row] != 0 || !takes_part(data, row)) continue;
      scored[row] = 1;
      ++found;
    }
  }
  return scored;
}

void tally_batch(const Model& model, const Matrix& features, const LeftOut& left_out, std::uint32_t first,
                 std::uint32_t end, const Truth& truth, Tally& tally) {
  const std::size_t words = predictor_bytes(model.header()) / sizeof(std::int64_t);
  std::vector<std::int64_t> sums((end - first) * words);
  std::vector<Prediction> predictions;
  predictions.reserve(end - first);
  for (std::size_t i = 0; i < end - first; ++i) predictions.emplace_back(model, &sums[i * words], 0).clear();

  std::size_t index = 0;
  for (const Tree tree : model.trees()) {
    for (std::uint32_t row = first; row < end; ++row) {
      if (left_out.has(index, row)) predictions[row - first].add(tree, tree.find_leaf(MatrixRow{&features, row}).word);
    }
    ++index;
  }
  for (std::uint32_t row = first; row < end; ++row) {
    if (truth.weight(row) == 0) continue;
    const Prediction& prediction = predictions[row - first];
    if (truth.classifies()) tally.add_label(row, static_cast<std::uint32_t>(prediction.label()));
    for (std::uint32_t k = 0; k < truth.spreads().size(); ++k) tally.add_value(row, k, prediction.value(k));
  }
}

/// How many rows of `bytes_each` fit in `bytes`: at least 1, and at most `rows`.
std::uint32_t rows_in(std::size_t bytes, std::size_t bytes_each, std::uint32_t rows) {
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(bytes / bytes_each, 1, rows));
}

}  // namespace

std::size_t least_out_of_bag_bytes(const Shape& shape, const Parameters& parameters) {
  const std::size_t one_row =
      std::max(bytes_per_run_row(parameters.n_estimators), bytes_per_batch_row(predictor_bytes(shape.outputs)));
  // A byte for each of the table's rows keeps the number of runs from growing with the table.
  return shape.rows * bytes_per_table_row + 2 * std::max<std::size_t>(one_row, shape.rows);
}

OutOfBag score_out_of_bag(const Model& model, const Dataset& data, const Trainer& trainer, std::size_t memory) {
  const std::uint32_t rows = data.features.rows;
  std::uint32_t taking_part = 0;
  for (std::uint32_t row = 0; row < rows; ++row) taking_part += takes_part(data, row) ? 1U : 0U;
  const std::vector<std::uint8_t> scored = scored_rows(model, data, trainer, taking_part);
  const auto n_scored = static_cast<double>(std::ranges::count(scored, 1));
  if (n_scored == 0) throw Error("every tree drew every row, so there is no out-of-bag score; train more trees");

  const std::size_t half = (memory - rows * bytes_per_table_row) / 2;
  const std::uint32_t run =
      rows_in(std::min(half, rows * most_run_bytes_per_table_row), bytes_per_run_row(model.n_trees()), rows);
  const std::uint32_t batch =
      rows_in(std::min(half, most_batch_bytes), bytes_per_batch_row(predictor_bytes(model.header())), rows);

  Dataset judged = data;
  judged.weights = column(scored.data(), rows);
  const Truth truth(model, judged);
  Tally tally(truth);
  for (std::uint32_t start = 0; start < rows; start += run) {
    const std::uint32_t end = std::min(start + run, rows);
    const LeftOut left_out(model, trainer, rows, start, end);
    for (std::uint32_t first = start; first < end; first += batch) {
      tally_batch(model, data.features, left_out, first, std::min(first + batch, end), truth, tally);
    }
  }
  return {truth.classifies() ? tally.metrics().accuracy : tally.metrics().r2, n_scored / taking_part};
}

std::vector<std::uint8_t> predict_out_of_bag(const Model& model, const Matrix& features, const DrawsOfTree& draws,
                                             const BatchOutput& output, Executor& executor) {
  constexpr std::size_t rows_at_once = 4096;
  const std::size_t rows = features.rows;
  const std::size_t words = predictor_bytes(model.header()) / sizeof(std::int64_t);
  std::vector<std::int64_t> sums(rows * words);
  for (std::size_t row = 0; row < rows; ++row) Prediction(model, &sums[row * words], 0).clear();

  std::vector<std::uint32_t> trees_of_row(rows);
  std::uint32_t position = 0;
  for (const Tree tree : model.trees()) {
    const std::vector<std::uint32_t> counts = draws(position++);
    if (counts.size() != rows) throw Error(describe(Code::shape_mismatch));
    executor.for_each((rows + rows_at_once - 1) / rows_at_once, [&](std::size_t part, unsigned /*thread*/) {
      for (std::size_t row = part * rows_at_once; row < std::min((part + 1) * rows_at_once, rows); ++row) {
        if (counts[row] != 0) continue;
        const Leaf leaf = detail::walk(tree, features, static_cast<std::uint32_t>(row));
        Prediction(model, &sums[row * words], trees_of_row[row]++).add(tree, leaf.word);
      }
    });
  }

  const Outputs outputs = outputs_of(model.header());
  std::vector<std::uint8_t> is_covered(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (trees_of_row[row] == 0) continue;
    is_covered[row] = 1;
    write_outputs(outputs, Prediction(model, &sums[row * words], trees_of_row[row]), output, row);
  }
  return is_covered;
}

}  // namespace sapwood
