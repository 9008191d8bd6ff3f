// A function that checks the predictor on the user's own board, against the runtime's answers for a few rows.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "codegen/api/api.hpp"
#include "codegen/api/self_test.c.hpp"
#include "host/core/error.hpp"
#include "host/model/predict.hpp"
#include "host/window/scaled_samples.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::uint32_t most_rows = 16;
/// Of all windows together, unless one has more.
constexpr std::uint32_t most_readings = 2048;

std::string checks(const Job& job) {
  std::string text;
  for (const auto& [name, type, count, number, n_numbers, writes_percent] : output_functions(job.model.header)) {
    if (writes_percent) {
      text += job.print(confidence_check_text);
      continue;
    }
    const std::string word = number == Number::float64   ? "@_word_of_double"
                             : number == Number::float32 ? "@_word_of"
                                                         : "(uint32_t)";
    const std::string call = count.empty() ? "answer[0] = @_" + name + "(x)" : "@_" + name + "(x, answer)";
    text += job.print(check_text, {{"type", job.print(type)},
                                   {"count", count.empty() ? "1" : job.print(count)},
                                   {"call", job.print(call)},
                                   {"word", job.print(word + "(answer[k])")}});
  }
  return text;
}

/// The bits of each number that each function gives, for the rows of `features`.
std::vector<std::uint64_t> answer_words(const Model& model, const std::vector<std::int32_t>& class_values,
                                        const std::vector<float>& features, unsigned double_bits) {
  const std::vector<OutputFunction> functions = output_functions(model.header(), double_bits);
  std::vector<std::uint64_t> words;
  for (std::size_t first = 0; first < features.size(); first += model.n_features()) {
    const std::vector<std::string> results =
        expected_results(model, class_values, row_major(&features[first], 1, model.n_features()), double_bits);
    for (std::size_t f = 0; f < functions.size(); ++f) {
      const std::size_t bytes = functions[f].number_bytes();
      for (std::size_t at = 0; at < results[f].size(); at += bytes)
        std::memcpy(&words.emplace_back(), &results[f][at], bytes);
    }
  }
  return words;
}

/// The nearest value that the input type has. The answers are worked out from that, so they hold for any rows.
double held(double value, Element input) {
  if (input == Element::float32) return value;
  const InputRange range = range_of(input);
  return std::isnan(value) ? 0 : std::clamp(std::round(value), range.least, range.greatest);
}

/// What the self-test stores.
struct TestCases {
  std::uint32_t count = 0;
  Element type = Element::float32;
  std::vector<std::string> cells{};
  /// The rows that the trees see, one after the other.
  std::vector<float> features{};

  void add_cell(double value) {
    cells.push_back(type == Element::float32 ? hex_literal(bit_cast<std::uint32_t>(static_cast<float>(value)))
                                             : signed_literal(static_cast<std::int64_t>(value)));
  }
};

TestCases row_cases(const Job& job, const Model& model, const Matrix& rows) {
  if (rows.columns != model.n_features()) {
    throw Error("the test vectors have " + std::to_string(rows.columns) + " columns, and the model has " +
                std::to_string(model.n_features()) + " features");
  }
  TestCases cases{std::min(rows.rows, most_rows), job.model.input};
  for (std::uint64_t i = 0; i < cases.count; ++i) {
    for (std::uint32_t column = 0; column < rows.columns; ++column) {
      const double value =
          held(rows.at<double>(static_cast<std::uint32_t>(i * rows.rows / cases.count), column), cases.type);
      cases.features.push_back(static_cast<float>(value));
      cases.add_cell(value);
    }
  }
  return cases;
}

TestCases window_cases(const FrontEnd& front_end, const Model& model, const Matrix& samples) {
  const std::uint32_t length = front_end.length;
  if (samples.rows < length) {
    throw Error("the test vectors have fewer samples than a window of " + std::to_string(length));
  }
  const std::uint32_t affordable = most_readings / length / static_cast<std::uint32_t>(front_end.scales.size());
  TestCases cases{std::clamp(affordable, 1U, std::min(samples.rows / length, most_rows)), front_end.sample_type};
  for (std::uint64_t i = 0; i < cases.count; ++i) {
    const Matrix own = slice_rows(samples, static_cast<std::uint32_t>(i * samples.rows / cases.count), length);
    const Windows window = windows_of(model, {own}, 1);
    cases.features.insert(cases.features.end(), window.features.begin(), window.features.end());
    for (std::uint32_t cell = 0; cell < length * own.columns; ++cell) {
      cases.add_cell(as_sample_type(own.at<double>(cell / own.columns, cell % own.columns), cases.type));
    }
  }
  return cases;
}

}  // namespace

PublicFunction print_self_test(const Job& job, const Model& model, const std::vector<std::int32_t>& class_values,
                               const Matrix& rows) {
  const std::optional<FrontEnd>& window = job.model.window;
  const TestCases cases = window ? window_cases(*window, model, rows) : row_cases(job, model, rows);
  const Slot stored("stored", cases.type == Element::float32 ? "uint32_t" : input_type(cases.type));
  const std::vector<std::uint64_t> words = answer_words(model, class_values, cases.features, 64);
  std::string answers = job.print.array("@_test_answers", words);
  if (!job.model.offsets.empty()) {
    const std::string narrow = job.print.array("@_test_answers", answer_words(model, class_values, cases.features, 32));
    answers = job.print(double_answers_text, {{"wide", answers}, {"narrow", narrow}});
  }
  const std::string tables = job.print(
      tables_text, {{"rows", job.print.array(stored.text, "@_test_rows", cases.cells)}, {"answers", answers}});
  return {"Predicts " + std::to_string(cases.count) + (window ? " stored windows" : " stored rows") +
              ", and returns how many give a wrong answer.",
          job.print("int @_self_test(void)"),
          job.print(window ? window_body_text : body_text,
                    {stored, {"n", cases.count}, {"words", words.size() / cases.count}, {"checks", checks(job)}}),
          tables};
}

}  // namespace sapwood::codegen
