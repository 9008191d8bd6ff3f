#include "predictor_suite.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "codegen/lowered/lowered.hpp"
#include "host/target/compiled_code.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::testing {
namespace {

constexpr const char* driver_text = R"(
#include <stdio.h>
#include <stdlib.h>
static FILE *input_file, *output_file;
static void put(double value) { fwrite(&value, sizeof value, 1, output_file); }
static void *take(size_t bytes) {
  void *rows = malloc(bytes);
  if (fread(rows, 1, bytes, input_file) != bytes) exit(1);
  return rows;
}
#define RETURNS(function) for (size_t i = 0; i < n; ++i) put((double)function(x + i * width));
#define WRITES(function, type, count) for (size_t i = 0; i < n; ++i) { \
  type y[count]; function(x + i * width, y); for (size_t k = 0; k < count; ++k) put((double)y[k]); }
#define CONFIDENCE(function) for (size_t i = 0; i < n; ++i) { \
  uint8_t percent; put(function(x + i * width, &percent)); put(percent); }
#define BATCH(function, type, count) { type *y = (type *)malloc(n * count * sizeof(type)); \
  function(x, n, y); for (size_t k = 0; k < n * count; ++k) put((double)y[k]); free(y); }
)";

constexpr const char* run_text = R"(
static void run_{0}(void) {{
  const size_t n = {1}, width = {2};
  {0}_input_t *x = ({0}_input_t *)take(n * width * sizeof({0}_input_t));
  {3}
  free(x);
}}
)";

template <class T>
std::string bytes_as(const std::vector<float>& values, codegen::InputRange range) {
  std::vector<T> cells;
  for (const double value : values) {
    const double nudge = std::fabs(value) >= 0x1p24 ? static_cast<double>(cells.size() % 3) - 1 : 0;
    cells.push_back(static_cast<T>(std::isnan(value) ? 0 : std::clamp(value + nudge, range.least, range.greatest)));
  }
  return {reinterpret_cast<const char*>(cells.data()), sizeof(T) * cells.size()};
}

std::size_t width_of(const Model& model) {
  if (model.header().link == Link::one_hot) return model.n_trees();
  return model.header().task == Task::regress ? model.n_outputs() : 1;
}

std::string statements(const Model& model, const std::string& name) {
  const format::Header& header = model.header();
  const bool embeds = header.link == Link::one_hot;
  const std::string type = embeds ? "uint32_t" : header.task == Task::regress ? name + "_value_t" : "int32_t";
  std::string text = embeds                ? "WRITES({0}_apply, {1}, {2})"
                     : width_of(model) > 1 ? "WRITES({0}_predict, {1}, {2})"
                                           : "RETURNS({0}_predict)";
  text += " BATCH({0}_predict_batch, {1}, {2})";
  if (header.task == Task::classify) text += " WRITES({0}_predict_proba, float, {3})";
  if (n_scores(header) != 0) text += " WRITES({0}_decision_function, float, {4})";
  if (header.link == Link::anomaly) text += " RETURNS({0}_anomaly_score)";
  if (header.task == Task::classify) text += " CONFIDENCE({0}_predict_confidence)";
  return fmt::format(fmt::runtime(text), name, type, width_of(model), model.n_outputs(), n_scores(header));
}

/// In the order of statements().
std::vector<double> runtime_answers(const Model& model, const Description& description, const Matrix& rows) {
  const format::Header& header = model.header();
  const std::vector<std::int32_t> labels = class_values(description);
  std::vector<std::uint64_t> scratch(predictor_bytes(header) / 8);
  Predictor predictor;
  REQUIRE(predictor.start(model, {scratch.data(), 8 * scratch.size()}).ok());
  std::vector<double> predictions;
  std::vector<double> confidences;
  std::vector<float> probabilities(header.task == Task::classify ? rows.rows * header.n_outputs : 0);
  std::vector<float> scores(rows.rows * (header.link == Link::anomaly ? 1 : n_scores(header)));
  std::vector<std::uint32_t> columns(header.link == Link::one_hot ? model.n_trees() : 0);
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    const Prediction& prediction = predictor.run(MatrixRow{&rows, row});
    if (header.task == Task::classify) {
      predictions.push_back(labels[prediction.label()]);
      confidences.insert(confidences.end(), {predictions.back(), static_cast<double>(prediction.confidence())});
      prediction.probabilities(&probabilities[std::size_t{row} * header.n_outputs]);
      if (!scores.empty()) prediction.scores(&scores[std::size_t{row} * n_scores(header)]);
    } else if (header.task == Task::regress) {
      for (std::uint32_t k = 0; k < header.n_outputs; ++k) predictions.push_back(prediction.value(k));
    } else if (header.link == Link::anomaly) {
      predictions.push_back(prediction.inlier_sign());
      scores[row] = prediction.anomaly_score();
    } else {
      find_columns(model, MatrixRow{&rows, row}, columns.data());
      predictions.insert(predictions.end(), columns.begin(), columns.end());
    }
  }
  std::vector<double> all = predictions;
  all.insert(all.end(), predictions.begin(), predictions.end());
  all.insert(all.end(), probabilities.begin(), probabilities.end());
  all.insert(all.end(), scores.begin(), scores.end());
  all.insert(all.end(), confidences.begin(), confidences.end());
  return all;
}

}  // namespace

Description plain_description(const Model& model) {
  Description description;
  for (std::uint32_t i = 0; i < model.n_features(); ++i)
    description.features.push_back({fmt::format("x{}", i), {}, {}});
  for (std::uint32_t k = 0; model.header().task == Task::classify && k < model.n_outputs(); ++k) {
    description.classes.push_back(fmt::format("c{}", k));
  }
  return description;
}

GeneratedCode source_for(const Model& model, Layout layout, Element input) {
  return generate(model, plain_description(model), {"model", layout, input, CompiledCode::header_name});
}

std::string input_bytes(const std::vector<float>& values, Element input) {
  const codegen::InputRange range = codegen::range_of(input);
  switch (input) {
    case Element::uint8: return bytes_as<std::uint8_t>(values, range);
    case Element::int8: return bytes_as<std::int8_t>(values, range);
    case Element::uint16: return bytes_as<std::uint16_t>(values, range);
    case Element::int16: return bytes_as<std::int16_t>(values, range);
    case Element::int32: return bytes_as<std::int32_t>(values, range);
    default: return {reinterpret_cast<const char*>(values.data()), 4 * values.size()};
  }
}

Command strict(const std::string& compiler, const Command& flags) {
  const bool cpp = compiler.ends_with("++");
  Command command = {compiler,          "-x",
                     cpp ? "c++" : "c", cpp ? "-std=c++11" : "-std=c99",
                     "-Wall",           "-Wextra",
                     "-Wpedantic",      "-Wconversion",
                     "-Wshadow",        "-Wdouble-promotion",
                     "-Werror",         "-Wfatal-errors"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

std::size_t PredictorSuite::add(const Entry& entry) {
  const Model& model = entry.model;
  const std::string name = fmt::format("m{}", expected_.size());
  const Description description = entry.description.features.empty() ? plain_description(model) : entry.description;
  const std::string bytes = input_bytes(entry.rows, entry.input);
  const auto n_rows = static_cast<std::uint32_t>(entry.rows.size() / model.n_features());
  const Matrix rows{bytes.data(), entry.input, n_rows, model.n_features(), model.n_features(), 1};

  Expected expected{fmt::format("{}: {}, {}, {} input", name, entry.title, name_of(entry.layout), name_of(entry.input)),
                    runtime_answers(model, description, rows), n_rows * width_of(model)};
  std::string body = statements(model, name);
  if (entry.self_test) {
    body += fmt::format(" put({}_self_test());", name);
    expected.values.push_back(0);
  }
  predictors_ +=
      generate(model, description, {name, entry.layout, entry.input, "", entry.self_test ? rows : Matrix()}).header;
  predictors_ += fmt::format(fmt::runtime(run_text), name, n_rows, model.n_features(), body);
  calls_ += fmt::format("  run_{}();\n", name);
  inputs_ += bytes;
  expected_.push_back(std::move(expected));
  return expected_.size() - 1;
}

std::vector<std::vector<double>> PredictorSuite::run(const Command& compiler, const Command& start) const {
  INFO(compiler[0]);
  const ScratchDirectory directory;
  directory.write("in.bin", inputs_);
  directory.write("predictors.h", driver_text + predictors_);
  directory.write(
      "suite.c",
      "#include \"predictors.h\"\n"
      "int main(void) {\n  input_file = fopen(\"in.bin\", \"rb\");\n  output_file = fopen(\"out.bin\", \"wb\");\n" +
          calls_ + "  return fclose(output_file);\n}\n");
  Command compile = compiler;
  compile.insert(compile.end(), {"suite.c", "-o", "suite"});
  for (const Command& command : {compile, start}) {
    const ProcessResult result = directory.run(command);
    REQUIRE_MESSAGE(result.status == 0, result.output.substr(0, 3000));
  }

  const std::string output = directory.read("out.bin");
  std::vector<std::vector<double>> predictions;
  std::size_t at = 0;
  for (const Expected& expected : expected_) {
    std::vector<double> got(expected.values.size());
    REQUIRE(output.size() - at >= 8 * got.size());
    std::memcpy(got.data(), output.data() + at, 8 * got.size());
    at += 8 * got.size();
    const auto bits = bit_cast<std::uint64_t, double>;
    std::size_t same = 0;
    while (same < got.size() && bits(got[same]) == bits(expected.values[same])) ++same;
    const std::string difference =
        same == got.size() ? ""
                           : fmt::format("{}: value {} (the first {} are predictions) is {}, not {}", expected.title,
                                         same, expected.n_predictions, got[same], expected.values[same]);
    CHECK_MESSAGE(difference.empty(), difference);
    got.resize(expected.n_predictions);
    predictions.push_back(std::move(got));
  }
  return predictions;
}

}  // namespace sapwood::testing
