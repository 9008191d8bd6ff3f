// The operating point, confidence and smoothing, against worked values and the probabilities.
#include <doctest/doctest.h>

#include <array>

#include "sapwood/predict_batch.hpp"
#include "sapwood/sapwood.h"
#include "sapwood/window.hpp"
#include "support/random_model.hpp"

namespace sapwood::testing::decisions_test {
namespace {

/// Ten trees of one vote each. For a row of x, x trees vote for class 2 and the others for class 1.
OwnedModel ten_votes(std::optional<format::OperatingPoint> point) {
  ModelBuilder builder(Link::share, 1, 3);
  for (int t = 0; t < 10; ++t) builder.add(split(0, static_cast<float>(t), label(1), label(2)), 1);
  builder.operating_point = point;
  return builder.build();
}

struct Answer {
  std::uint32_t label;
  int percent;

  bool operator==(const Answer&) const = default;
};

Answer answer(const Model& model, float x, std::uint32_t stages = all_stages) {
  Buffer<predictor_bytes(3)> scratch;
  Predictor predictor;
  REQUIRE(predictor.start(model, scratch).ok());
  const Prediction& prediction = predictor.run(&x, stages);
  return {prediction.label(), prediction.confidence()};
}

/// The greatest distance, in percent, between a row's confidence and its label's probability.
double worst_confidence(const Model& model, const std::vector<float>& rows) {
  const auto count = static_cast<std::uint32_t>(rows.size() / model.n_features());
  std::vector<std::int32_t> labels(count);
  std::vector<std::uint8_t> percents(count);
  std::vector<float> probabilities(std::size_t{count} * model.n_outputs());
  BatchOutput output{labels.data(), probabilities.data()};
  output.confidences = percents.data();
  std::vector<std::uint64_t> workspace(batch_bytes(model) / 8 + 1);
  REQUIRE(predict_batch(model, row_major(rows.data(), count, model.n_features()), output,
                        {workspace.data(), 8 * workspace.size()})
              .ok());
  double worst = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const double probability = probabilities[row * model.n_outputs() + static_cast<std::size_t>(labels[row])];
    worst = std::max(worst, std::abs(100 * probability - percents[row]));
  }
  return worst;
}

}  // namespace

TEST_CASE("an operating point moves the label, and the confidence is that label's") {
  CHECK(answer(ten_votes({}), 3) == Answer{1, 70});
  // 3 votes against 7 are a score of -4.
  const OwnedModel eager = ten_votes({{-4, 1}});
  CHECK(eager->header().version() == 2);
  CHECK(answer(eager, 2) == Answer{1, 80});
  CHECK(answer(eager, 3) == Answer{2, 30});
  const OwnedModel reluctant = ten_votes({{7, 1}});
  CHECK(answer(reluctant, 8) == Answer{1, 20});
  CHECK(answer(reluctant, 9) == Answer{2, 90});
  // Of the others, the first with the most votes.
  CHECK(answer(ten_votes({{5, 0}}), 5) == Answer{1, 50});
  CHECK(answer(ten_votes({{6, 0}}), 5) == Answer{0, 0});
}

TEST_CASE("the first trees of a forest are held to their part of the threshold") {
  const OwnedModel reluctant = ten_votes({{7, 1}});
  CHECK(answer(reluctant, 4, 5).label == 1);  // 3 is below 3.5
  CHECK(answer(reluctant, 5, 5).label == 2);
  const OwnedModel eager = ten_votes({{-5, 1}});
  CHECK(answer(eager, 1, 5).label == 1);  // -3 is below -2.5
  CHECK(answer(eager, 1, 4).label == 2);  // -2 is not below -2
  CHECK(answer(ten_votes({{INT64_MAX, 1}}), 9, 9).label == 1);
  CHECK(answer(ten_votes({{INT64_MIN, 1}}), 0, 9).label == 0);
}

TEST_CASE("an operating point needs a classifier that has its normal class and another") {
  const auto code_of = [](Link link, std::uint16_t outputs, std::uint32_t normal, std::size_t bytes) {
    const OwnedModel plain = random_model({.link = link, .n_outputs = outputs});
    std::vector<std::uint32_t> words(plain->bytes().size / 4 + 8);
    ModelWriter writer;
    REQUIRE(writer.start_like({words.data(), 4 * words.size()}, plain).ok());
    const std::uint32_t payload[] = {0, 0, normal};
    REQUIRE(writer.add_required_section(format::operating_point_section, {payload, bytes}).ok());
    return Model().open({words.data(), 4 * words.size()}).code;
  };
  CHECK(code_of(Link::share, 3, 2, 12) == Code::ok);
  CHECK(code_of(Link::share, 3, 3, 12) == Code::corrupt_model);
  CHECK(code_of(Link::share, 3, 0, 8) == Code::corrupt_model);
  CHECK(code_of(Link::share, 1, 0, 12) == Code::corrupt_model);
  CHECK(code_of(Link::mean, 3, 0, 12) == Code::corrupt_model);
}

TEST_CASE("a confidence is within 0.7 percent of the label's probability") {
  for (const Link link : {Link::share, Link::samme, Link::sigmoid, Link::sigmoid_twice, Link::softmax}) {
    for (std::uint32_t seed = 0; seed < 24; ++seed) {
      ModelRecipe recipe{link, seed};
      recipe.n_outputs = std::array<std::uint16_t, 6>{1, 2, 3, 5, 26, 300}[seed % 6];
      recipe.n_stages = link == Link::softmax ? std::min(seed, 60U / recipe.n_outputs + 1) : seed;
      recipe.max_depth = recipe.n_outputs > 100 ? 1 : 2;
      recipe.calibrated = seed / 6 % 2 == 1;
      recipe.alarms = seed >= 12;
      recipe.leaf_bits = std::array<std::uint8_t, 5>{16, 2, 8, 12, 16}[seed % 5];
      const OwnedModel model = random_model(recipe);
      std::vector<float> rows = probing_rows(model, seed);
      rows.resize(std::clamp<std::size_t>(rows.size(), 5, 500));
      INFO("link ", static_cast<int>(link), ", seed ", seed);
      CHECK(worst_confidence(model, rows) <= 0.7);
    }
  }
}

TEST_CASE("a smoother gives the commonest of the last labels, and the newest in a tie") {
  const std::int32_t labels[] = {4, 4, -1, 4, -1, -1, 7, 4, 7};
  const std::int32_t smoothed[] = {4, 4, 4, 4, -1, -1, -1, 4, 7};
  Smoother smoother(3);
  sapwood_smoother in_c;
  sapwood_smoother_init(&in_c, 3);
  sapwood_smoother zeros{};
  for (std::size_t i = 0; i < std::size(labels); ++i) {
    CHECK(smoother.smooth(labels[i]) == smoothed[i]);
    CHECK(sapwood_smooth(&in_c, labels[i]) == smoothed[i]);
    CHECK(sapwood_smooth(&zeros, labels[i]) == labels[i]);
  }
  CHECK(smoother.smooth(7) == 7);
  smoother.reset();
  CHECK(smoother.smooth(0) == 0);

  Smoother longest(1000);
  for (int i = 0; i < 40; ++i) (void)longest.smooth(1);
  for (int i = 1; i <= 16; ++i) CHECK(longest.smooth(2) == (i < 16 ? 1 : 2));
}

}  // namespace sapwood::testing::decisions_test
