// Verification of generated predictors, and that it notices a wrong answer.
#include "host/target/verify.hpp"

#include <doctest/doctest.h>

#include "host/core/error.hpp"
#include "host/target/input_rows.hpp"
#include "host/target/reference.hpp"
#include "support/random_model.hpp"

namespace sapwood::testing {
namespace {

using doctest::Contains;
using Names = std::vector<std::string>;

Description describe(const Model& model) {
  Description description;
  for (std::uint32_t i = 0; i < model.n_features(); ++i)
    description.features.push_back({"x" + std::to_string(i), {}, {}});
  for (std::uint32_t i = 0; i < model.n_outputs(); ++i) {
    if (model.header().task == Task::classify) description.classes.push_back(std::to_string(10 * i + 5));
    if (model.header().task == Task::regress) description.targets.push_back("y" + std::to_string(i));
  }
  return description;
}

Names functions_for(Link link) {
  switch (link) {
    case Link::identity:
    case Link::exp:
    case Link::logistic:
    case Link::mean:
    case Link::median: return {"model_predict", "model_predict_batch"};
    case Link::share:
      return {"model_predict", "model_predict_proba", "model_predict_confidence", "model_predict_batch"};
    case Link::anomaly: return {"model_predict", "model_anomaly_score", "model_predict_batch"};
    case Link::one_hot: return {"model_apply", "model_predict_batch"};
    default:
      return {"model_predict", "model_predict_proba", "model_decision_function", "model_predict_confidence",
              "model_predict_batch"};
  }
}

/// Label 5 up to 2.5 in the second of two features, and 15 above.
OwnedModel stump() { return ModelBuilder(Link::share, 2, 2).add(split(1, 2.5F, label(0), label(1))).build(); }

TEST_CASE("each kind of model verifies, and each CPU takes a turn") {
  for (std::size_t i = 0; i < std::size(all_links); ++i) {
    const Cpu& turn = all_cpus()[i % all_cpus().size()];
    const Cpu& cpu = turn.toolchain.why_it_cannot_run.empty() ? turn : cpu_named("host");
    INFO("link ", i, " on ", std::string(name_of(cpu)));
    const OwnedModel model =
        random_model({.link = all_links[i], .seed = i, .n_stages = 3, .offsets = i % 2 == 1, .offset_scale = 1000});
    const std::vector<float> cells = probing_rows(model);
    const auto rows = static_cast<std::uint32_t>(cells.size() / model->n_features());

    const Verification result =
        verify(model, describe(model), {}, cpu, row_major(cells.data(), rows, model->n_features()));
    CHECK(result.first_mismatch == std::string());
    CHECK(result.mismatches == 0);
    CHECK(result.rows == rows);
    CHECK(result.functions == functions_for(all_links[i]));
    CHECK(result.flash_bytes > 50);
    CHECK(result.cost.has_value() == cpu.bare_metal);
  }
}

TEST_CASE("one wrong bit is a mismatch, and a row counts once") {
  const OwnedModel model = stump();
  const float cells[] = {0, 1, 0, 3, 0, 4};
  const std::vector<Reference> expected = references(model, describe(model), "m", row_major(cells, 3, 2), 64);
  Names results;
  for (const Reference& each : expected) results.push_back(each.results);
  CHECK(compare(expected, results).mismatches == 0);

  results[1][2 * 8 + 3] = '\x80';  // the third row's first probability becomes -0
  CHECK(compare(expected, results).first_mismatch ==
        "data row 3: m_predict_proba gives -0 1, but the runtime gives 0 1");

  results[0][4] ^= 1;
  results.back()[4] ^= 1;  // the same row in the batch
  CHECK(compare(expected, results).mismatches == 2);
  CHECK(compare(expected, results).first_mismatch == "data row 2: m_predict gives 14, but the runtime gives 15");
}

TEST_CASE("an integer input takes only the values that it holds, in the features that are used") {
  const OwnedModel model = stump();
  const auto convert = [&](Element input, float unused, float used) {
    const float cells[] = {unused, used};
    return input_rows(model, describe(model), input, row_major(cells, 1, 2)).bytes;
  };
  CHECK(convert(Element::uint8, 7, 255) == "\x07\xFF");
  CHECK(convert(Element::int16, 0.5F, -2) == std::string("\0\0\xFE\xFF", 4));
  CHECK_THROWS_WITH_AS(convert(Element::uint8, 0, 256), Contains("row 1, column 'x1': the input type uint8"), Error);
  CHECK_THROWS_WITH_AS(convert(Element::uint16, 0, -1), Contains("uint16 cannot hold -1"), Error);
  CHECK_THROWS_WITH_AS(convert(Element::int8, 0, 1.5F), Contains("int8 cannot hold 1.5"), Error);
  CHECK(convert(Element::int32, 0, static_cast<float>(INT32_MAX)).substr(4) == "\xFF\xFF\xFF\x7F");
  CHECK_THROWS_WITH_AS(convert(Element::int32, 0, 2147483904.F), Contains("int32 cannot hold"), Error);
  CHECK_THROWS_WITH_AS(convert(Element::int32, 0, NAN), Contains("cannot hold a missing value"), Error);
}

TEST_CASE("data with no rows or the wrong columns is refused") {
  const OwnedModel model = stump();
  const float cells[] = {0, 1, 2};
  CHECK_THROWS_WITH_AS(verify(model, describe(model), {}, cpu_named("host"), row_major(cells, 0, 2)),
                       Contains("no data rows"), Error);
  CHECK_THROWS_WITH_AS(verify(model, describe(model), {}, cpu_named("host"), row_major(cells, 1, 3)),
                       Contains("2 features"), Error);
}

}  // namespace
}  // namespace sapwood::testing
