// A function that checks the predictor on the user's own board, against the runtime's answers for a few rows.
#include <algorithm>
#include <cmath>

#include "codegen/api/api.hpp"
#include "host/core/error.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::uint32_t most_rows = 16;

constexpr std::string_view tables_text = R"(
/* The self-test's rows, and the bits of the answers that they must give. */
static const union {
  ${stored} stored[${cells}];
  @_input_t values[${cells}];
} @_test_rows = {{
  ${rows}
}};
${answers}

@@_LOCAL uint32_t @_word_of(float real) {
  @_cell_t cell;
  cell.real = real;
  return cell.word;
}
)";

constexpr std::string_view body_text = R"(int failures = 0;
for (uint32_t i = 0; i < ${n}; ++i) {
  /* Volatile, so that the compiler cannot work out the answers itself. */
  const @_input_t *volatile x = @_test_rows.values + i * @@_N_FEATURES;
  uint32_t at = i * ${words};
  int wrong = 0;
  ${checks}
  failures += wrong;
}
return failures;)";

constexpr std::string_view check_text = R"({
  ${type} answer[${count}];
  ${call};
  for (uint32_t k = 0; k < ${count}; ++k) {
    wrong |= ${word} != @_test_answers[at++];
  }
}
)";

constexpr std::string_view double_word_text = R"(
@@_LOCAL uint64_t @_word_of_double(double real) {
  union {
    double real;
    uint64_t word;
  } cell;
  cell.real = real;
  return cell.word;
}
)";

std::string check(const Job& job, const std::string& function, const std::string& type, const std::string& count) {
  const bool is_double = type == "@_value_t" && !job.model.offsets.empty();
  const std::string word = is_double ? "@_word_of_double" : type.ends_with("int32_t") ? "(uint32_t)" : "@_word_of";
  return job.print(
      check_text,
      {{"type", job.print(type)},
       {"count", count.empty() ? "1" : job.print(count)},
       {"call", job.print(count.empty() ? "answer[0] = @_" + function + "(x)" : "@_" + function + "(x, answer)")},
       {"word", job.print(word + "(answer[k])")}});
}

std::string checks(const Job& job) {
  const ResultShape shape(job.model);
  std::string text = check(job, shape.function, shape.type, shape.count);
  for (const FloatOutput& output : float_outputs(job.model.header)) {
    text += check(job, output.function, "float", output.count);
  }
  return job.model.header.link == Link::anomaly ? text + check(job, "anomaly_score", "float", "") : text;
}

/// In the order of checks().
void append_answers(const Model& model, const std::vector<std::int32_t>& class_values, const float* row,
                    std::vector<std::uint64_t>& words) {
  const format::Header& header = model.header();
  if (header.link == Link::one_hot) {
    std::vector<std::uint32_t> columns(model.n_trees());
    find_columns(model, row, columns.data());
    words.insert(words.end(), columns.begin(), columns.end());
    return;
  }
  std::vector<std::uint64_t> scratch(predictor_bytes(header) / 8);
  Predictor predictor;
  if (!predictor.start(model, {scratch.data(), 8 * scratch.size()}).ok()) throw Error("the model is not open");
  const Prediction& prediction = predictor.run(row);
  std::vector<float> reals(header.n_outputs + n_scores(header));
  if (header.task == Task::classify) {
    words.push_back(static_cast<std::uint32_t>(class_values[prediction.label()]));
    prediction.probabilities(reals.data());
    if (n_scores(header) != 0) prediction.scores(&reals[header.n_outputs]);
  } else if (header.link == Link::anomaly) {
    words.push_back(static_cast<std::uint32_t>(prediction.inlier_sign()));
    reals[0] = prediction.anomaly_score();
  } else if (header.has_offsets()) {
    for (std::uint32_t k = 0; k < header.n_outputs; ++k) words.push_back(bit_cast<std::uint64_t>(prediction.value(k)));
    return;
  } else {
    for (std::uint32_t k = 0; k < header.n_outputs; ++k) reals[k] = prediction.value_from_offset(k);
  }
  for (const float real : reals) words.push_back(bit_cast<std::uint32_t>(real));
}

/// The nearest value that the input type has. The answers are worked out from that, so they hold for any rows.
double held(double value, Element input) {
  if (input == Element::float32) return value;
  const InputRange range = range_of(input);
  return std::isnan(value) ? 0 : std::clamp(std::round(value), range.least, range.greatest);
}

}  // namespace

SelfTest print_self_test(const Job& job, const Model& model, const std::vector<std::int32_t>& class_values,
                         const Matrix& rows) {
  if (rows.columns != model.n_features()) {
    throw Error("the test vectors have " + std::to_string(rows.columns) + " columns, and the model has " +
                std::to_string(model.n_features()) + " features");
  }
  const bool floats = job.model.has_float_input();
  const std::uint32_t n = std::min(rows.rows, most_rows);
  std::vector<std::string> cells;
  std::vector<std::uint64_t> answers;
  std::vector<float> row(rows.columns);
  for (std::uint64_t i = 0; i < n; ++i) {
    for (std::uint32_t column = 0; column < rows.columns; ++column) {
      const double value =
          held(rows.at<double>(static_cast<std::uint32_t>(i * rows.rows / n), column), job.model.input);
      row[column] = static_cast<float>(value);
      cells.push_back(floats ? hex_literal(bit_cast<std::uint32_t>(row[column]))
                             : signed_literal(static_cast<std::int64_t>(value)));
    }
    append_answers(model, class_values, row.data(), answers);
  }
  std::string tables = job.print(tables_text, {{"stored", floats ? "uint32_t" : input_type(job.model.input)},
                                               {"cells", cells.size()},
                                               {"rows", wrapped_list(cells)},
                                               {"answers", job.print.array("@_test_answers", answers)}});
  if (!job.model.offsets.empty()) tables += job.print(double_word_text);
  return {tables,
          {"Predicts " + std::to_string(n) + " stored rows, and returns how many give a wrong answer.",
           job.print("int @_self_test(void)"),
           job.print(body_text, {{"n", n}, {"words", answers.size() / n}, {"checks", checks(job)}})}};
}

}  // namespace sapwood::codegen
