// Batches on every kernel against one row at a time.
#include "sapwood/predict_batch.hpp"

#include <doctest/doctest.h>

#include "support/random_model.hpp"

namespace sapwood::testing {
namespace {

struct Results {
  Results(const Model& model, std::size_t rows)
      : labels(rows),
        probabilities(rows * model.n_outputs()),
        scores(probabilities),
        values(probabilities.size()),
        leaves(rows * model.n_trees()),
        columns(leaves) {}

  bool operator==(const Results&) const = default;

  std::vector<std::int32_t> labels;
  std::vector<float> probabilities;
  std::vector<float> scores;
  std::vector<double> values;
  std::vector<std::uint32_t> leaves;
  std::vector<std::uint32_t> columns;
};

Results one_by_one(const Model& model, const Matrix& rows, std::uint32_t stages) {
  const format::Header& header = model.header();
  Results out(model, rows.rows);
  std::vector<std::uint64_t> scratch(predictor_bytes(header) / 8);
  Predictor predictor;
  REQUIRE(predictor.start(model, {scratch.data(), 8 * scratch.size()}).ok());
  const std::size_t n_trees = std::size_t{std::min(stages, n_stages(model))} * model.trees_per_stage();
  std::vector<std::uint32_t> per_tree(model.n_trees());
  for (std::size_t r = 0; r < rows.rows; ++r) {
    const MatrixRow row{&rows, static_cast<std::uint32_t>(r)};
    const Prediction& prediction = predictor.run(row, stages);
    if (header.task == Task::classify) {
      out.labels[r] = static_cast<std::int32_t>(prediction.label());
      prediction.probabilities(&out.probabilities[r * header.n_outputs]);
      prediction.scores(&out.scores[r * n_scores(header)]);
    } else if (header.link == Link::anomaly) {
      out.labels[r] = prediction.inlier_sign();
      out.scores[r] = prediction.anomaly_score();
    }
    for (std::uint32_t k = 0; header.task == Task::regress && k < header.n_outputs; ++k) {
      out.values[r * header.n_outputs + k] = prediction.value(k);
    }
    find_leaves(model, row, per_tree.data());
    std::copy_n(per_tree.data(), n_trees, &out.leaves[r * n_trees]);
    if (header.link != Link::one_hot) continue;
    find_columns(model, row, per_tree.data());
    std::copy_n(per_tree.data(), n_trees, &out.columns[r * n_trees]);
  }
  return out;
}

void check_kernels(const Model& model, const Matrix& rows, std::uint32_t stages = all_stages) {
  const Results expected = one_by_one(model, rows, stages);
  for (const Kernel kernel : all_kernels) {
    if (!is_available(kernel)) continue;
    CAPTURE(name_of(kernel));
    Results found(model, rows.rows);
    std::uint32_t* columns = model.header().link == Link::one_hot ? found.columns.data() : nullptr;
    const BatchOutput output{found.labels.data(), found.probabilities.data(), found.scores.data(),
                             found.values.data(), found.leaves.data(),        columns};
    std::vector<std::uint64_t> workspace(batch_bytes(model) / 8, UINT64_MAX);
    REQUIRE(predict_batch(model, rows, output, {workspace.data(), 8 * workspace.size()}, {stages, kernel}).ok());
    CHECK(found == expected);
  }
}

TEST_CASE("batches equal single rows for every link" * doctest::test_suite("kernels")) {
  std::uint32_t seed = 0;
  for (const Link link : all_links) {
    for (const std::uint32_t depth : {2U, 7U}) {
      CAPTURE(++seed);
      const OwnedModel model = random_model({.link = link,
                                             .seed = seed,
                                             .n_categorical = seed % 3 == 0 ? 1U : 0U,
                                             .n_outputs = static_cast<std::uint16_t>(depth == 2 ? 3 : 1 + seed % 3),
                                             .n_stages = 4,
                                             .max_depth = depth,
                                             .offsets = depth == 2,
                                             .compensated_sums = depth == 7,
                                             .calibrated = depth == 7});
      const std::vector<float> rows = probing_rows(model, seed);
      const auto count = static_cast<std::uint32_t>(rows.size() / model->n_features());
      check_kernels(model, row_major(rows.data(), count, model->n_features()), seed % 5 == 0 ? 3 : all_stages);
    }
  }
}

TEST_CASE("batches read any element type, layout and number of rows" * doctest::test_suite("kernels")) {
  const OwnedModel model = random_model({.seed = 7, .n_categorical = 1});
  Dice dice(8);
  std::vector<std::int16_t> cells(std::size_t{2000} * model->n_features());
  for (std::int16_t& cell : cells) cell = static_cast<std::int16_t>(dice.between(-20, 40));
  for (const std::uint32_t rows : {0U, 1U, 65U, 2000U}) {
    check_kernels(model, column_major(cells.data(), rows, model->n_features()));
  }
}

TEST_CASE("a batch refuses the wrong shape and too little memory") {
  const OwnedModel model = random_model({});
  const float row[5] = {};
  CHECK(predict_batch(model, row_major(row, 1, 4), {}, {}).code == Code::shape_mismatch);
  const Status status = predict_batch(model, row_major(row, 1, 5), {}, {});
  CHECK(status.code == Code::workspace_too_small);
  CHECK(status.detail == batch_bytes(model));
}

}  // namespace
}  // namespace sapwood::testing
