// Setting an operating point, against the probabilities and the scores that it stands for.
#include "host/model/operating_point.hpp"

#include <doctest/doctest.h>

#include "host/core/error.hpp"
#include "host/model/merge.hpp"
#include "sapwood/predict.hpp"
#include "support/random_model.hpp"

namespace sapwood::testing::operating_point_test {
namespace {

struct Row {
  std::uint32_t label;
  float probabilities[2];
  float score;
};

std::vector<Row> predict_rows(const Model& model, const std::vector<float>& cells) {
  std::vector<Row> rows(cells.size() / model.n_features());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::int64_t sums[2];
    const Prediction prediction = predict_row(model, sums, &cells[i * model.n_features()]);
    rows[i].label = prediction.label();
    prediction.probabilities(rows[i].probabilities);
    if (n_scores(model.header()) == 1) prediction.scores(&rows[i].score);
  }
  return rows;
}

/// `value` is a row's probability or score for the positive class.
template <class Value>
void check_rule(const Model& plain, format::OperatingPoint point, double threshold, const Value& value) {
  const ModelBytes bytes = with_operating_point(plain, point);
  std::size_t wrong = 0;
  for (const Row& row : predict_rows(open_model(bytes), probing_rows(plain))) {
    if (std::abs(value(row) - threshold) > 1e-3 && (row.label != point.normal) != (value(row) >= threshold)) ++wrong;
  }
  CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("a threshold on a probability or a score becomes an operating point") {
  for (const Link link : {Link::share, Link::samme, Link::sigmoid, Link::sigmoid_twice}) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
      const OwnedModel model =
          random_model({.link = link, .seed = seed, .n_outputs = 2, .even_votes = true, .calibrated = seed >= 2});
      const std::uint32_t positive = seed % 2;
      for (const double threshold : {-1.0, 0.0, 0.2, 0.45, 0.7, 1.5}) {
        INFO("link ", static_cast<int>(link), ", seed ", seed, ", threshold ", threshold);
        check_rule(model, point_at_probability(model, positive, threshold), threshold,
                   [&](const Row& row) { return static_cast<double>(row.probabilities[positive]); });
        if (link == Link::share) continue;
        check_rule(model, point_at_score(model, positive, threshold), threshold,
                   [&](const Row& row) { return static_cast<double>(positive == 1 ? row.score : -row.score); });
      }
    }
  }
}

TEST_CASE("3 votes of 10 reach a probability of 0.3") {
  ModelBuilder builder(Link::share, 1, 2);
  for (int t = 0; t < 10; ++t) builder.add(split(0, static_cast<float>(t), label(0), label(1)), 65535);
  const OwnedModel model = builder.build();
  const ModelBytes bytes = with_operating_point(model, point_at_probability(model, 1, 0.3));
  const std::vector<float> cells = {2, 3};
  const std::vector<Row> rows = predict_rows(open_model(bytes), cells);
  CHECK(rows[0].label == 0);
  CHECK(rows[1].label == 1);
  CHECK(alarm_scores(model, row_major(cells.data(), 2, 1), 0) == std::vector<std::int64_t>{-6 * 65535, -4 * 65535});
}

TEST_CASE("an operating point outlasts stripping, keeps the fingerprint, and bars merging") {
  const OwnedModel model = random_model({});
  const ModelFile plain(model, default_description(5, Task::classify, 3), {});
  const ModelFile alarmed = with_operating_point(with_operating_point(plain, {{1, 0}}), {{-7, 2}});
  CHECK(alarmed.fingerprint() == plain.fingerprint());
  CHECK(std::int64_t{stripped(alarmed.model(), 0).model().operating_point()->threshold} == -7);
  CHECK(with_operating_point(alarmed, std::nullopt).bytes() == plain.bytes());
  CHECK_THROWS_WITH_AS(merge(std::vector{plain, alarmed}), doctest::Contains("threshold"), Error);
  CHECK_THROWS_AS(with_operating_point(plain, {{0, 3}}), Error);
}

}  // namespace sapwood::testing::operating_point_test
