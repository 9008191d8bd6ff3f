#include "host/target/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "host/core/require.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

using Form = Call::Form;
using Number = Reference::Number;

constexpr Number number_of(const std::int32_t* /*type*/) { return Number::int32; }
constexpr Number number_of(const std::uint32_t* /*type*/) { return Number::uint32; }
constexpr Number number_of(const float* /*type*/) { return Number::float32; }
constexpr Number number_of(const double* /*type*/) { return Number::float64; }

/// A generated function, and the runtime's way to the same results.
struct Function {
  Reference reference;
  std::function<void(const Prediction&, MatrixRow, std::string&)> append;
};

/// `compute(prediction, row, out)` writes `count` numbers.
template <class T, class Compute>
Function function(std::string name, Form form, std::uint32_t count, Compute compute) {
  std::vector<T> numbers(count);
  const std::size_t bytes = sizeof(T) * count;
  return {{{std::move(name), form, bytes}, number_of(numbers.data()), {}},
          [=](const Prediction& prediction, MatrixRow row, std::string& results) mutable {
            compute(prediction, row, numbers.data());
            results.append(reinterpret_cast<const char*>(numbers.data()), bytes);
          }};
}

template <class T>
Function regression(std::uint32_t outputs) {
  return function<T>("predict", outputs > 1 ? Form::fills : Form::returns, outputs,
                     [outputs](const Prediction& p, MatrixRow, T* out) {
                       for (std::uint32_t i = 0; i < outputs; ++i) out[i] = static_cast<T>(p.value(i));
                     });
}

std::vector<Function> functions_of(const Model& model, const Description& description) {
  const Outputs outputs = outputs_of(model.header());
  std::vector<Function> functions;
  if (outputs.probabilities != 0) {
    const auto label = [values = class_values(description)](const Prediction& p, MatrixRow, std::int32_t* out) {
      *out = values.at(p.label());
    };
    functions = {function<std::int32_t>("predict", Form::returns, 1, label),
                 function<float>("predict_proba", Form::fills, outputs.probabilities,
                                 [](const Prediction& p, MatrixRow, float* out) { p.probabilities(out); })};
  }
  if (outputs.scores != 0) {
    functions.push_back(function<float>("decision_function", Form::fills, outputs.scores,
                                        [](const Prediction& p, MatrixRow, float* out) { p.scores(out); }));
  }
  if (outputs.values != 0) {
    functions = {model.header().has_offsets() ? regression<double>(outputs.values) : regression<float>(outputs.values)};
  }
  if (outputs.columns != 0) {
    functions = {function<std::uint32_t>(
        "apply", Form::fills, outputs.columns,
        [&model](const Prediction&, MatrixRow row, std::uint32_t* out) { find_columns(model, row, out); })};
  }
  if (outputs.anomaly_scores != 0) {
    functions = {
        function<std::int32_t>("predict", Form::returns, 1,
                               [](const Prediction& p, MatrixRow, std::int32_t* out) { *out = p.inlier_sign(); }),
        function<float>("anomaly_score", Form::returns, 1,
                        [](const Prediction& p, MatrixRow, float* out) { *out = p.anomaly_score(); })};
  }
  return functions;
}

template <class T>
std::string show(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
    T number;
    std::memcpy(&number, &bytes[at], sizeof number);
    text += fmt::format("{}{}", at == 0 ? "" : " ", number);
  }
  return text;
}

std::string show(Number number, std::string_view bytes) {
  switch (number) {
    case Number::int32: return show<std::int32_t>(bytes);
    case Number::uint32: return show<std::uint32_t>(bytes);
    case Number::float32: return show<float>(bytes);
    default: return show<double>(bytes);
  }
}

}  // namespace

std::vector<Reference> references(const Model& model, const Description& description, const std::string& name,
                                  const Matrix& features) {
  std::vector<Function> functions = functions_of(model, description);
  std::vector<std::int64_t> scratch(predictor_bytes(model.header()) / sizeof(std::int64_t));
  Predictor predictor;
  require(predictor.start(model, {scratch.data(), predictor_bytes(model.header())}));
  for (std::uint32_t i = 0; i < features.rows; ++i) {
    const MatrixRow row{&features, i};
    const Prediction& prediction = predictor.run(row);
    for (Function& each : functions) each.append(prediction, row, each.reference.results);
  }

  std::vector<Reference> all;
  all.reserve(functions.size() + 1);
  for (Function& each : functions) all.push_back(std::move(each.reference));
  Call& batch = all.emplace_back(all[0]).call;
  batch.function = "predict_batch";
  batch.form = Form::batch;
  for (Reference& each : all) each.call.function.insert(0, name + "_");
  return all;
}

Verification compare(const std::vector<Reference>& expected, const std::vector<std::string>& results) {
  Verification verification;
  for (const Reference& each : expected) verification.functions.push_back(each.call.function);
  verification.rows = expected[0].results.size() / std::max<std::size_t>(expected[0].call.result_bytes, 1);
  for (std::size_t row = 0; row < verification.rows; ++row) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const std::size_t bytes = expected[i].call.result_bytes;
      const std::string_view wanted = std::string_view(expected[i].results).substr(row * bytes, bytes);
      const std::string_view given = std::string_view(results[i]).substr(row * bytes, bytes);
      if (given == wanted) continue;
      if (verification.mismatches++ == 0) {
        verification.first_mismatch =
            fmt::format("data row {}: {} gives {}, but the runtime gives {}", row + 1, expected[i].call.function,
                        show(expected[i].number, given), show(expected[i].number, wanted));
      }
      break;
    }
  }
  return verification;
}

}  // namespace sapwood
