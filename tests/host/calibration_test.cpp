// The probabilities of a model from a flash budget mean what they say.
#include "host/budget/calibration.hpp"

#include "host/budget/budget.hpp"
#include "host/model/describe.hpp"
#include "host/model/predict.hpp"
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

/// A stump that says class 0 for x = 0 and class 1 for x = 1, calibrated on rows with so many of its answers wrong.
std::vector<float> calibrated_stump(std::uint32_t rows_each, std::uint32_t wrong_zeros, std::uint32_t wrong_ones,
                                    const std::vector<budget::HeldOutRow>& own = {}) {
  Table table{1, 2};
  for (std::uint32_t row = 0; row < rows_each; ++row) {
    table.features.insert(table.features.end(), {0, 1});
    table.targets.insert(table.targets.end(), {row < wrong_zeros ? 1.0 : 0.0, row < wrong_ones ? 0.0 : 1.0});
  }
  const Table clean = counting_table(2, {0, 1});
  const ModelBytes stump = fit(clean.view(), defaults_for(clean, Kind::tree)).model;
  const budget::Sample held_out(table.view(), std::vector<double>(table.rows(), 1));
  const ModelBytes calibrated =
      budget::with_calibration(stump, budget::predict_held_out(open_model(stump), held_out, all_stages), own);
  std::vector<float> probabilities(4);
  predict(open_model(calibrated), clean.view().features, {.probabilities = probabilities.data()});
  return probabilities;
}

TEST_CASE("each label is as probable as it was right on held-out rows") {
  const std::vector<float> p = calibrated_stump(2000, 20, 600);
  CHECK(std::fabs(p[0] - 0.99) < 0.003);
  CHECK(std::fabs(p[3] - 0.7) < 0.005);
}

TEST_CASE("a model's own rows say which label is surer, unless it has learnt them by heart") {
  const auto own_rows = [](std::uint32_t wrong_zeros, std::uint32_t wrong_ones) {
    std::vector<budget::HeldOutRow> rows;
    for (std::uint32_t row = 0; row < 2000; ++row) {
      rows.push_back({0, row < wrong_zeros ? 1U : 0U, 1, {0, 1}});
      rows.push_back({1, row < wrong_ones ? 0U : 1U, 1, {1, 0}});
    }
    return rows;
  };
  const std::vector<float> p = calibrated_stump(2000, 20, 600, own_rows(600, 20));
  CHECK(std::fabs(p[0] - 0.7) < 0.005);
  CHECK(std::fabs(p[3] - 0.99) < 0.003);
  CHECK(calibrated_stump(2000, 20, 600, own_rows(0, 0)) == calibrated_stump(2000, 20, 600));
}

TEST_CASE("a few rows that are all right give no certainty") {
  CHECK(calibrated_stump(4, 0, 0)[0] == doctest::Approx(0.9).epsilon(0.01));
  CHECK(calibrated_stump(499, 0, 0)[0] == doctest::Approx(0.999).epsilon(1e-4));
}

TEST_CASE("every kind from a budget is about as sure as it is right") {
  const Table table = random_table({.rows = 2000, .classes = 3}, 1);
  const Table fresh = random_table({.rows = 3000, .classes = 3}, 2);
  Description description = default_description(table.columns, Task::classify, 3);
  measure_ranges(description, table.view().features);
  for (const Kind kind : {Kind::tree, Kind::forest, Kind::adaboost, Kind::boost}) {
    const ModelFile file = fit_to_budget(table.view(), description, {550}, {.kind = kind}).file;
    std::vector<std::int32_t> labels(fresh.rows());
    std::vector<float> probabilities(3 * labels.size());
    predict(file.model(), fresh.view().features, {.labels = labels.data(), .probabilities = probabilities.data()});
    double excess = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      excess += probabilities[3 * row + static_cast<std::size_t>(labels[row])];
      excess -= labels[row] == fresh.targets[row] ? 1 : 0;
    }
    CAPTURE(static_cast<int>(kind));
    CHECK(std::fabs(excess) / fresh.rows() < 0.05);
    CHECK((std::ranges::min(probabilities) > 0 && std::ranges::max(probabilities) < 1));
    if (kind != Kind::forest) continue;
    Parameters more = defaults_for(table, kind);
    more.voting = file.model().header().leaf_bits == 1 ? Voting::hard : Voting::soft;
    more.leaf_bits = more.voting == Voting::hard ? 0 : file.model().header().leaf_bits;
    CHECK(try_to_train(table.view(), more, {.resume = &file.model()}).status.code == Code::cannot_continue);
  }
}

}  // namespace
}  // namespace sapwood::testing
