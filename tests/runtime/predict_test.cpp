// The links against worked values and libm, and the routing of rows against plain float comparisons.
#include "sapwood/predict.hpp"

#include <doctest/doctest.h>

#include <cfloat>
#include <ctime>
#include <map>

#include "predict/links.h"
#include "support/random_model.hpp"

namespace sapwood::testing {
namespace {

/// Predicts a model of one feature.
class Asker {
 public:
  explicit Asker(const ModelBuilder& builder) : Asker(builder.build()) {}
  explicit Asker(OwnedModel model) : model_(std::move(model)) { REQUIRE(predictor_.start(model_, scratch_).ok()); }

  const Prediction& at(float x, std::uint32_t stages = all_stages) { return predictor_.run(&x, stages); }
  std::vector<float> probabilities(float x) {
    std::vector<float> out(model_->n_outputs());
    at(x).probabilities(out.data());
    return out;
  }
  std::vector<float> scores(float x) {
    std::vector<float> out(n_scores(model_->header()));
    at(x).scores(out.data());
    return out;
  }

 private:
  OwnedModel model_;
  Buffer<predictor_bytes(8)> scratch_{};
  Predictor predictor_;
};

constexpr std::int32_t one = 1 << 16;

void check_close(const std::vector<float>& found, const std::vector<double>& expected, double relative = 2e-6) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK_LE(std::fabs(found[i] - expected[i]), relative * std::fabs(expected[i]));
  }
}

TEST_CASE("a boosted stump gives its scores and their sigmoid") {
  const Sketch stump = split(0, 0.5F, score(-2 * one), score(2 * one));
  Asker asker(ModelBuilder(Link::sigmoid, 1, 2).add(stump));
  CHECK(asker.scores(0)[0] == -2);
  CHECK(asker.scores(1)[0] == 2);
  CHECK(asker.at(0).label() == 0);
  CHECK(asker.at(0, 0).label() == 1);
  check_close(asker.probabilities(1), {0.1192029, 0.880797});
  check_close(Asker(ModelBuilder(Link::sigmoid_twice, 1, 2).add(stump)).probabilities(1), {0.01798621, 0.9820138});
}

TEST_CASE("AdaBoost's scores and probabilities follow SAMME") {
  Asker three(ModelBuilder(Link::samme, 1, 3).add(split(0, 0.5F, label(0), label(1)), 150902));
  check_close(three.scores(0), {1, -0.5, -0.5});
  check_close(three.probabilities(0), {0.514209, 0.2428953, 0.2428953});
  Asker two(ModelBuilder(Link::samme, 1, 2).add(label(0), 1).add(label(1), 3));
  check_close(two.scores(0), {1});
  check_close(two.probabilities(0), {0.2689414, 0.7310586});
}

TEST_CASE("the largest weights and scores do not overflow") {
  ModelBuilder votes(Link::samme, 1, 3);
  ModelBuilder scores(Link::sigmoid_twice, 1, 2);
  for (int i = 0; i < 600; ++i) {
    votes.add(label(2), UINT32_MAX);
    scores.add(score(INT32_MIN));
  }
  check_close(Asker(votes).scores(0), {-0.5, -0.5, 1});
  check_close(Asker(votes).probabilities(0), {0.2428953, 0.2428953, 0.514209});
  check_close(Asker(scores).scores(0), {-600 * 32768.0});
  check_close(Asker(scores).probabilities(0), {1, 0}, 0);
}

TEST_CASE("a forest averages its leaves' shares, and the first of equal classes wins") {
  const Sketch close = mixed({{0, 55}, {1, 45}});
  Asker asker(ModelBuilder(Link::share, 1, 2).add(close).add(close).add(mixed({{0, 10}, {1, 90}})));
  check_close(asker.probabilities(0), {0.4F, 0.6F}, 0);
  CHECK(asker.at(0).label() == 1);
  CHECK(asker.at(0, 2).label() == 0);
  CHECK(Asker(ModelBuilder(Link::share, 1, 3).add(label(2)).add(label(1))).at(0).label() == 1);
}

TEST_CASE("regression adds float32s in tree order, divides once, and adds the offset last") {
  ModelBuilder boost(Link::identity, 1);
  boost.base[0] = value(1e8F).word;
  CHECK(Asker(boost.add(value(1)).add(value(-1e8F)).add(value(0.25F))).at(0).value() == 0.25);
  ModelBuilder forest(Link::mean, 1, 2);
  forest.offsets = {1e9, 0};
  Asker asker(forest.add(values({1, 1})).add(values({0, 0})).add(values({0.5F, 0})));
  CHECK(asker.at(0).value(0) == 1e9 + 0.5);
  CHECK(asker.at(0).value_from_offset(0) == 0.5F);
  CHECK(asker.at(0).value(1) == 1.F / 3);
  CHECK(asker.at(0, 2).value(1) == 0.5);
}

TEST_CASE("compensated sums keep what plain ones round away") {
  ModelBuilder boost(Link::identity, 1);
  ModelBuilder forest(Link::mean, 1, 2);
  boost.base[0] = value(0x1p24F).word;
  forest.add(values({0x1p24F, 3}));
  for (int i = 0; i < 7; ++i) {
    boost.add(value(1));
    forest.add(values({1, 3}));
  }
  CHECK(Asker(boost).at(0, 6).value() == 0x1p24);
  CHECK(Asker(forest).at(0).value(0) == 0x1p21);
  boost.compensated_sums = forest.compensated_sums = true;
  CHECK(Asker(boost).at(0, 6).value() == 0x1p24 + 6);
  CHECK(Asker(forest).at(0).value(0) == 0x1p21 + 1);
  CHECK(Asker(forest).at(0).value(1) == 3);
}

TEST_CASE("the median is the first leaf whose running weight reaches half") {
  Asker asker(ModelBuilder(Link::median, 1).add(value(5), 2).add(value(-1), 2).add(value(-3), 1).add(value(9), 6));
  const double by_stage[] = {0, 5, -1, -1, 9};
  for (std::uint32_t stages = 0; stages < 5; ++stages) CHECK(asker.at(0, stages).value() == by_stage[stages]);
}

TEST_CASE("the median of every stage, asked for often or seldom, is that of the sorted leaves") {
  const OwnedModel model = random_model({.link = Link::median, .n_stages = 300, .max_depth = 1});
  std::vector<std::int64_t> scratch(predictor_bytes(model->header()) / 8);
  Predictor predictor;
  REQUIRE(predictor.start(model, {scratch.data(), 8 * scratch.size()}).ok());
  Dice dice(2);
  for (const std::uint32_t percent_asked : {100U, 30U, 3U}) {
    const std::vector<float> row(model->n_features(), dice.real(20));
    std::multimap<float, std::uint64_t> sorted;
    std::uint64_t total = 0;
    predictor.rewind();
    for (const Tree tree : model->trees()) {
      predictor.add_stage(row);
      sorted.emplace(bit_cast<float>(tree.find_leaf(row).word), tree.header().weight);
      total += tree.header().weight;
      if (!dice.percent(percent_asked) && sorted.size() < model->n_trees()) continue;
      auto median = sorted.begin();
      for (std::uint64_t running = median->second; 2 * running < total; running += median->second) ++median;
      CHECK(predictor.prediction().value() == median->first);
    }
  }
}

TEST_CASE("ten times the trees take a median far less than a hundred times as long") {
  const auto seconds_for = [](std::uint32_t trees, int rows) {
    ModelBuilder builder(Link::median, 1);
    for (std::uint32_t i = 0; i < trees; ++i) builder.add(value(-static_cast<float>(i)));
    const OwnedModel model = builder.build();
    std::vector<std::int64_t> scratch(predictor_bytes(model->header()) / 8);
    Predictor predictor;
    REQUIRE(predictor.start(model, {scratch.data(), 8 * scratch.size()}).ok());
    const float row[] = {0};
    double last = 0;
    const std::clock_t start = std::clock();
    for (int i = 0; i < rows; ++i) {
      for (predictor.rewind(); predictor.add_stage(row);) last = predictor.prediction().value();
    }
    CHECK(last == -0.5 * trees);
    return static_cast<double>(std::clock() - start) / rows;
  };
  CHECK(seconds_for(20'000, 3) < 40 * seconds_for(2'000, 30));
}

TEST_CASE("a calibration scales each gap by the label's scale, up to its ceiling") {
  // A vote is worth 1/2 in log odds where class 0 leads, and 2 where class 2 does. The ceiling is 3.
  ModelBuilder builder(Link::share, 1, 3);
  builder.calibration = {3 * 4096, 2, 2 * 4096, 1, 8 * 4096};
  const Sketch stump = split(0, 0.5F, label(0), label(2));
  Asker asker(builder.add(stump).add(stump).add(label(1)));
  check_close(asker.probabilities(0), {0.5064804, 0.3071959, 0.1863237});   // e^0, e^-0.5, e^-1
  check_close(asker.probabilities(1), {0.04201007, 0.1141952, 0.8437947});  // e^-3, e^-2, e^0
}

TEST_CASE("a calibration changes no label or score, and the label stays the most probable class") {
  for (const Link link : {Link::share, Link::samme, Link::sigmoid, Link::sigmoid_twice, Link::softmax}) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      ModelRecipe recipe{.link = link, .seed = seed, .n_features = 1, .leaf_bits = 2};
      Asker plain(random_model(recipe));
      recipe.calibrated = true;
      Asker calibrated(random_model(recipe));
      for (int whole = -20; whole < 40; ++whole) {
        const auto x = static_cast<float>(whole);
        const std::vector<float> p = calibrated.probabilities(x);
        CHECK(std::ranges::max_element(p) - p.begin() == plain.at(x).label());
        CHECK(calibrated.at(x).label() == plain.at(x).label());
        CHECK(calibrated.scores(x) == plain.scores(x));
        CHECK((std::ranges::min(p) > 0 && std::ranges::max(p) < 1));
      }
    }
  }
}

TEST_CASE("an isolation forest scores 2^-mean path, and short paths are outliers") {
  ModelBuilder builder(Link::anomaly, 1);
  builder.base[0] = one;
  Asker asker(builder.add(split(0, 0, score(one / 4), score(one))).add(score(one)).add(score(one)));
  check_close({asker.at(-1).anomaly_score()}, {std::exp2(-0.75)});
  CHECK(asker.at(-1).inlier_sign() == -1);
  CHECK(asker.at(1).anomaly_score() == 0.5F);
  CHECK(asker.at(1).inlier_sign() == 1);
  CHECK(anomaly_threshold(builder.build()) == 0.5F);
}

TEST_CASE("models with no trees, or one class, still answer") {
  for (const Link link : {Link::share, Link::samme, Link::softmax}) {
    check_close(Asker(ModelBuilder(link, 1, 4)).probabilities(0), {0.25, 0.25, 0.25, 0.25}, 0);
    Asker only(ModelBuilder(link, 1, 1).add(leaf(0)));
    check_close(only.probabilities(0), {1}, 0);
    CHECK(only.at(0).label() == 0);
  }
  CHECK(Asker(ModelBuilder(Link::samme, 1, 1).add(label(0))).scores(0)[0] == 0);
  CHECK(Asker(ModelBuilder(Link::mean, 1)).at(0).value() == 0);
  CHECK(Asker(ModelBuilder(Link::anomaly, 1)).at(0).anomaly_score() == 0.5F);
}

TEST_CASE("softmax keeps the relative precision of small probabilities") {
  Dice dice(1);
  double worst = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const int bits = dice.between(0, 24);
    const std::uint64_t gaps[] = {dice.below(80U << bits), 0, dice.below(3U << bits)};
    const auto power = [&](int k) { return std::exp(-std::ldexp(static_cast<double>(gaps[k]), -bits)); };
    const std::int64_t sums[] = {-std::int64_t(gaps[0]), 0, -std::int64_t(gaps[2])};
    float found[3];
    links_boosted_probabilities(sums, 3, bits, found);
    for (int k = 0; k < 3; ++k) {
      worst = std::max(worst, std::fabs(found[k] / (power(k) / (power(0) + 1 + power(2))) - 1));
    }
  }
  CHECK(worst < 2e-7);
}

TEST_CASE("the exp and logistic links are within a float step of libm's, for every size of sum") {
  const auto steps_between = [](float found, double exact) {
    const double wanted = std::min<double>(exact, FLT_MAX);
    return std::fabs(found - wanted) / std::ldexp(1.0, std::max(std::ilogb(wanted), -126) - 23);
  };
  double worst = 0;
  for (std::uint32_t bits = 0; bits <= 0x7F800000; bits += bits < 0x3C000000 || bits > 0x43100000 ? 0x1000 : 1009) {
    for (const float x : {bit_cast<float>(bits), -bit_cast<float>(bits)}) {
      worst = std::max({worst, steps_between(links_exponential(x), std::exp(double{x})),
                        steps_between(links_logistic(x), 1 / (1 + std::exp(-double{x})))});
    }
  }
  CHECK(worst < 1);
  CHECK(links_exponential(INFINITY) == FLT_MAX);
  CHECK(links_exponential(-INFINITY) == 0);
  CHECK(links_logistic(INFINITY) == 1);
}

TEST_CASE("the exp and logistic links transform the sum, need version 2 and take no offset") {
  for (const Link link : {Link::exp, Link::logistic}) {
    ModelBuilder builder(link, 1);
    builder.base = {value(1).word};
    builder.add(split(0, 0, value(-1), value(1)));
    Asker asker(builder);
    CHECK(asker.at(-1).value() == (link == Link::exp ? 1 : 0.5));
    CHECK(asker.at(1).value() == doctest::Approx(link == Link::exp ? 7.3890561 : 0.88079708).epsilon(1e-7));
    CHECK(asker.at(1, 0).value() == doctest::Approx(link == Link::exp ? 2.7182818 : 0.73105858).epsilon(1e-7));
    CHECK(builder.build()->header().version() == 2);
    builder.offsets = {5};
    CHECK_THROWS((void)builder.build());
  }
}

TEST_CASE("sides are those of float comparisons") {
  const OwnedModel model = random_model({.seed = 3, .n_categorical = 2, .n_categories = 256, .n_stages = 30});
  Dice dice(4);
  int wrong = 0;
  for (const Tree tree : model->trees()) {
    for (const format::Split* s = tree.splits(); s != tree.splits() + tree.n_splits(); ++s) {
      for (const float x : telling_values(*s, dice)) {
        const bool categorical = s->has(format::Split::categorical);
        bool left = s->has(format::Split::missing_left);
        if (!categorical && !std::isnan(x)) left = x <= bit_cast<float>(s->threshold);
        if (categorical && x >= 0 && x <= 255 && x == std::floor(x)) {
          const auto category = static_cast<std::uint32_t>(x);
          left = (tree.pool()[s->threshold + category / 32] >> category % 32 & 1) != 0;
        }
        wrong += tree.side(*s, x) == (left ? 0U : 1U) ? 0 : 1;
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("an embedding gives node numbers and one-hot columns") {
  const Sketch tree = split(0, 5, split(0, 2, numbered(), numbered()), numbered());
  const OwnedModel model = ModelBuilder(Link::one_hot, 1).add(tree).add(numbered()).add(tree).build();
  const std::int8_t row[] = {3};
  std::vector<std::uint32_t> out(3);
  find_leaves(model, row, out.data());
  CHECK(out == std::vector<std::uint32_t>{4, 0, 4});
  find_columns(model, row, out.data());
  CHECK(out == std::vector<std::uint32_t>{2, 3, 6});
  CHECK(n_columns(model) == 7);
}

TEST_CASE("stages come one at a time, a tree for each class") {
  ModelBuilder builder(Link::softmax, 1, 2);
  const OwnedModel model = builder.add(score(1)).add(score(2)).add(score(5)).add(score(0)).build();
  Buffer<predictor_bytes(2)> scratch{};
  Predictor predictor;
  CHECK(predictor.start(model, {scratch.data, 8}).detail == 16);
  CHECK(predictor.start(Model(), scratch).code == Code::not_a_model);
  REQUIRE(predictor.start(model, scratch).ok());
  const float row[] = {0};
  std::vector<std::uint32_t> labels;
  while (predictor.add_stage(row)) labels.push_back(predictor.prediction().label());
  CHECK(labels == std::vector<std::uint32_t>{1, 0});
}

}  // namespace
}  // namespace sapwood::testing
