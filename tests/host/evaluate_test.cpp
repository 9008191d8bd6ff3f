#include "host/model/evaluate.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::testing;
using doctest::Approx;

TEST_CASE("a classifier's metrics") {
  const OwnedModel model =
      ModelBuilder(Link::share, 1, 2).add(split(0, 0.5F, mixed({{0, 3}, {1, 1}}), label(1)), 4).build();
  const float x[] = {0, 0, 1, 1};
  const double y[] = {0, 1, 1, 2};
  const double weights[] = {3, 1, 1, 0};
  Dataset data{column(x, 4), column(y, 4), 2};
  CHECK(evaluate(model, data).accuracy == 0.5);
  CHECK(evaluate(model, data).log_loss == Approx(-(std::log(0.75) + std::log(0.25) - 52 * std::log(2)) / 4));
  data.weights = column(weights, 4);
  CHECK(evaluate(model, data).accuracy == Approx(0.8));
}

TEST_CASE("scores that go by class, and the baseline") {
  const OwnedModel model = ModelBuilder(Link::share, 1, 2).add(split(0, 0.5F, label(0), label(1))).build();
  // Class 0 has 2 rows, of which 1 is found. Class 1 has 4, which are all found.
  const float x[] = {0, 1, 1, 1, 1, 1};
  const double y[] = {0, 0, 1, 1, 1, 1};
  const Dataset data{column(x, 6), column(y, 6), 2};
  CHECK(evaluate(model, data).balanced_accuracy == 0.75);
  CHECK(evaluate(model, data).f1 == Approx((2.0 / 3 + 8.0 / 9) / 2));
  CHECK(evaluate(model, data, {}, 0).f1 == Approx(2.0 / 3));

  CHECK(positive_class({"fault", "ok"}, data) == 0U);
  CHECK(positive_class({"fault", "ok"}, data, 0) == 1U);
  CHECK(positive_class({"0", "1"}, data) == 1U);
  CHECK(!positive_class({"a", "b", "c"}, data));

  const Baseline baseline = baseline_of(data, 0);
  CHECK(baseline.label == 1);
  CHECK(baseline.metrics.accuracy == Approx(4.0 / 6));
  CHECK(baseline.metrics.f1 == 0);
  CHECK(baseline.metrics.log_loss == Approx(-(std::log(1.0 / 3) + 2 * std::log(2.0 / 3)) / 3));
  CHECK(baseline_of({column(x, 6), column(y, 6)}).metrics.mae == Approx(4.0 / 9));
}

TEST_CASE("a regressor's metrics, at a large offset and by stage") {
  ModelBuilder builder(Link::identity, 1);
  builder.offsets = {1e12};
  const OwnedModel model =
      builder.add(split(0, 0.5F, value(1), value(3))).add(split(0, 0.5F, value(-1), value(0))).build();
  const float x[] = {0, 1};
  const double y[] = {1e12, 1e12 + 4};
  const Dataset data{column(x, 2), column(y, 2)};
  const std::vector<Metrics> stages = evaluate_stages(model, data);
  REQUIRE(stages.size() == 2);
  CHECK(stages[0].r2 == 0.75);
  CHECK(stages[0].mae == 1);
  CHECK(stages[1].rmse == Approx(std::sqrt(0.5)));
  CHECK(evaluate(model, data).r2 == 0.875);
  CHECK(evaluate(model, {column(x, 1), column(y, 1)}).r2 == 1);
}

TEST_CASE("only the ratios of the weights count, however large or small they are") {
  const OwnedModel regressor = ModelBuilder(Link::identity, 1).add(split(0, 0.5F, value(1), value(3))).build();
  const OwnedModel classifier =
      ModelBuilder(Link::share, 1, 2).add(split(0, 0.5F, mixed({{0, 3}, {1, 1}}), label(1)), 4).build();
  const float x[] = {0, 0, 1};
  const double y[] = {0, 1, 1};
  for (const double unit : {1.0, 0x1p1022, 0x1p-1074}) {
    const double weights[] = {3 * unit, 3 * unit, 2 * unit};
    const Metrics classes = evaluate(classifier, {column(x, 3), column(y, 3), 2, column(weights, 3)});
    CHECK(classes.accuracy == 0.625);
    CHECK(classes.log_loss == Approx(-3 * (std::log(0.75) + std::log(0.25)) / 8));
    const Metrics values = evaluate_stages(regressor, {column(x, 3), column(y, 3), 0, column(weights, 3)}).back();
    CHECK(values.mae == 0.875);
    CHECK(values.r2 == Approx(1 - 11 / 1.875));
  }
}

TEST_CASE("a row of weight 0 gives a constant target no spread") {
  const OwnedModel model = ModelBuilder(Link::identity, 1).add(split(0, 0.5F, value(1), value(3))).build();
  const std::vector<float> x(11);
  std::vector<double> y(11, 2);
  std::vector<double> weights(11, 1);
  y[0] = 1;
  weights[0] = 0;
  CHECK(evaluate(model, {column(x.data(), 11), column(y.data(), 11), 0, column(weights.data(), 11)}).r2 == 0);
}

TEST_CASE("threads share the rows out without changing a result") {
  ModelRecipe recipe;
  recipe.link = Link::softmax;
  const OwnedModel model = random_model(recipe);
  constexpr std::uint32_t rows = 20001;
  std::vector<float> x(std::size_t{rows} * recipe.n_features);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i * i % 61) - 20;
  const auto results = [&](unsigned threads) {
    std::pair<std::vector<float>, std::vector<std::uint32_t>> out(3 * rows, 6 * rows);
    predict(model, column_major(x.data(), rows, recipe.n_features),
            {.scores = out.first.data(), .leaves = out.second.data()}, {{2}, threads});
    return out;
  };
  CHECK((results(1) == results(3)));
}
