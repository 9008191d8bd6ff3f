// The C API that only predicts gives a Predictor's answers, bit for bit.
#include <doctest/doctest.h>

#include "predict/add_offset.hpp"
#include "sapwood/predict.hpp"
#include "sapwood/sapwood.h"
#include "support/random_model.hpp"

namespace sapwood::testing {
namespace {

/// A row's answers, as bits. The order is that of the functions below.
class AnswerBits {
 public:
  void add(double value) { bits_.push_back(bit_cast<std::uint64_t>(value)); }
  template <class T>
  void add(const T* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) add(static_cast<double>(values[i]));
  }
  bool operator==(const AnswerBits&) const = default;

 private:
  std::vector<std::uint64_t> bits_;
};

constexpr std::size_t most_answers = 8;

AnswerBits answers_in_c(sapwood_predictor* predictor, const float* row) {
  AnswerBits answers;
  float floats[most_answers];
  double values[most_answers];
  std::uint32_t columns[most_answers];
  answers.add(sapwood_predict_class(predictor, row));
  std::uint8_t percent = UINT8_MAX;
  answers.add(sapwood_predict_confidence(predictor, row, &percent));
  answers.add(percent);
  answers.add(floats, sapwood_predict_probabilities(predictor, row, floats, most_answers));
  answers.add(floats, sapwood_predict_scores(predictor, row, floats, most_answers));
  answers.add(values, sapwood_predict_values(predictor, row, values, most_answers));
  answers.add(columns, sapwood_predict_columns(predictor, row, columns, most_answers));
  if (const float score = sapwood_predict_anomaly_score(predictor, row); !std::isnan(score)) answers.add(score);
  answers.add(sapwood_predict_is_outlier(predictor, row));
  return answers;
}

AnswerBits answers_in_cpp(const Model& model, const float* row) {
  Buffer<predictor_bytes(most_answers, most_answers)> scratch;
  const Prediction prediction = predict_row(model, scratch.data, row);
  const Outputs outputs = outputs_of(model.header());
  AnswerBits answers;
  float floats[most_answers];
  std::uint32_t columns[most_answers];
  for (int call = 0; call < 2; ++call) answers.add(outputs.probabilities != 0 ? prediction.label() : -1.0);
  answers.add(outputs.probabilities != 0 ? prediction.confidence() : 0);
  if (outputs.probabilities != 0) prediction.probabilities(floats);
  answers.add(floats, outputs.probabilities);
  if (outputs.scores != 0) prediction.scores(floats);
  answers.add(floats, outputs.scores);
  for (std::uint32_t k = 0; k < outputs.values; ++k) answers.add(prediction.value(k));
  if (outputs.columns != 0) find_columns(model, row, columns);
  answers.add(columns, outputs.columns);
  if (outputs.anomaly_scores != 0) answers.add(prediction.anomaly_score());
  answers.add(outputs.anomaly_scores != 0 && prediction.inlier_sign() < 0);
  return answers;
}

TEST_CASE("one C predictor gives the answers of every link") {
  Buffer<SAPWOOD_SCRATCH_BYTES(most_answers + 2)> scratch;
  sapwood_predictor predictor;
  REQUIRE(sapwood_predictor_init(&predictor, 0, 5, SAPWOOD_FLOAT, scratch.data, sizeof scratch).code == SAPWOOD_OK);
  for (const Link link : all_links) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
      ModelRecipe recipe{link, seed};
      recipe.n_categorical = 1;
      recipe.n_stages = seed;
      recipe.offsets = recipe.calibrated = seed % 2 == 0;
      recipe.compensated_sums = recipe.alarms = seed % 3 == 0;
      recipe.leaf_bits = seed < 4 ? 16 : link == Link::median ? 0 : 8;  // small weights tie
      const OwnedModel model = random_model(recipe);
      REQUIRE(sapwood_predictor_open(&predictor, model->bytes().data, model->bytes().size).code == SAPWOOD_OK);
      std::vector<float> rows = probing_rows(model, seed, 3);
      rows.resize(rows.size() + 5);
      std::size_t differences = 0;
      for (std::size_t at = 0; at < rows.size(); at += 5) {
        if (answers_in_c(&predictor, &rows[at]) != answers_in_cpp(model, &rows[at])) ++differences;
      }
      CHECK_MESSAGE(differences == 0, "link ", static_cast<int>(link), ", seed ", seed);
      sapwood_predictor_close(&predictor);
    }
  }
}

/// Long runs of zeros and ones in the digits make ties, carries and cancellation common.
std::uint64_t telling_digits(Dice& dice, std::uint32_t count) {
  std::uint64_t digits = 0;
  for (std::uint32_t runs = dice.below(5); runs != 0; --runs) digits ^= (std::uint64_t{1} << dice.below(count + 1)) - 1;
  return digits;
}

TEST_CASE("adding an offset in integers gives the CPU's sum") {
  Dice dice(1);
  std::size_t differences = 0;
  for (int i = 0; i < 300000; ++i) {
    const std::uint32_t exponent = dice.percent(10) ? 255 * dice.below(2) : dice.below(255);
    const std::uint64_t digits = exponent == 255 ? 0 : telling_digits(dice, 23);
    const auto value = bit_cast<float>(static_cast<std::uint32_t>(dice.below(2) << 31 | exponent << 23 | digits));
    const std::uint32_t nearby = exponent + 1023 - 127 - 60 + dice.below(121);
    const std::uint64_t other = dice.percent(10) ? 0 : dice.percent(10) ? dice.below(2047) : nearby;
    const auto offset = bit_cast<double>(std::uint64_t{dice.below(2)} << 63 | other << 52 | telling_digits(dice, 52));
    const double sum = detail::add_offset(value, offset);
    if (bit_cast<std::uint64_t>(sum) != bit_cast<std::uint64_t>(double{value} + offset)) ++differences;
  }
  CHECK(differences == 0);
}

}  // namespace
}  // namespace sapwood::testing
