#include "codegen/interface/output_functions.hpp"

#include "sapwood/predict_batch.hpp"

namespace sapwood::codegen {
namespace {

std::vector<float> with_float_offsets(const Model& model, const Prediction& prediction) {
  std::vector<float> values(model.n_outputs());
  for (std::uint32_t k = 0; k < values.size(); ++k) {
    values[k] = prediction.value_from_offset(k) + static_cast<float>(model.offset(k));
  }
  return values;
}

}  // namespace

std::vector<OutputFunction> output_functions(const format::Header& header, unsigned double_bits) {
  const Outputs outputs = outputs_of(header);
  const Number value = header.has_offsets() && double_bits == 64 ? Number::float64 : Number::float32;
  std::vector<OutputFunction> functions = {
      {"predict", "int32_t", "", Number::int32, outputs.labels},
      {"predict", "@_value_t", outputs.values > 1 ? "@@_N_OUTPUTS" : "", value, outputs.values},
      {"apply", "uint32_t", "@@_N_TREES", Number::uint32, outputs.columns},
      {"predict_proba", "float", "@@_N_CLASSES", Number::float32, outputs.probabilities},
      {"decision_function", "float", "@@_N_SCORES", Number::float32, outputs.scores},
      {"anomaly_score", "float", "", Number::float32, outputs.anomaly_scores},
      {"predict_confidence", "int32_t", "", Number::int32, outputs.probabilities != 0 ? 2U : 0U, true}};
  std::erase_if(functions, [](const OutputFunction& function) { return function.n_numbers == 0; });
  return functions;
}

std::vector<std::string> expected_results(const Model& model, const std::vector<std::int32_t>& class_values,
                                          const Matrix& rows, unsigned double_bits) {
  const Outputs outputs = outputs_of(model.header());
  std::vector<std::int32_t> labels(outputs.labels);
  std::vector<double> values(outputs.values);
  std::vector<std::uint32_t> columns(outputs.columns);
  std::vector<float> probabilities(outputs.probabilities);
  std::vector<float> scores(outputs.scores + outputs.anomaly_scores);
  std::vector<std::uint64_t> scratch(predictor_bytes(model.header()) / 8);
  std::vector<std::string> results(output_functions(model.header()).size());
  for (std::uint32_t i = 0; i < rows.rows; ++i) {
    const MatrixRow row{&rows, i};
    const Prediction prediction = predict_row(model, scratch.data(), row);
    write_outputs(outputs, prediction, {labels.data(), probabilities.data(), scores.data(), values.data()}, 0);
    if (outputs.columns != 0) find_columns(model, row, columns.data());
    if (outputs.probabilities != 0) labels[0] = class_values.at(static_cast<std::size_t>(labels[0]));

    // In the order of output_functions(), and like it without the outputs that the model lacks.
    auto result = results.begin();
    const auto append = [&result]<class T>(const std::vector<T>& numbers) {
      if (numbers.empty()) return;
      (result++)->append(reinterpret_cast<const char*>(numbers.data()), sizeof(T) * numbers.size());
    };
    append(labels);
    if (!model.header().has_offsets()) {
      append(std::vector<float>(values.begin(), values.end()));
    } else if (double_bits == 64) {
      append(values);
    } else {
      append(with_float_offsets(model, prediction));
    }
    append(columns);
    append(probabilities);
    append(scores);
    if (outputs.probabilities != 0) append(std::vector<std::int32_t>{labels[0], prediction.confidence()});
  }
  return results;
}

}  // namespace sapwood::codegen
