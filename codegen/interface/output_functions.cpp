#include "codegen/interface/output_functions.hpp"

#include "sapwood/predict.hpp"

namespace sapwood::codegen {

std::vector<OutputFunction> output_functions(const format::Header& header) {
  const Outputs outputs = outputs_of(header);
  std::vector<OutputFunction> functions;
  if (outputs.labels != 0) functions.push_back({"predict", "int32_t", ""});
  if (outputs.values != 0) functions.push_back({"predict", "@_value_t", outputs.values > 1 ? "@@_N_OUTPUTS" : ""});
  if (outputs.columns != 0) functions.push_back({"apply", "uint32_t", "@@_N_TREES"});
  if (outputs.probabilities != 0) functions.push_back({"predict_proba", "float", "@@_N_CLASSES"});
  if (outputs.scores != 0) functions.push_back({"decision_function", "float", "@@_N_SCORES"});
  if (outputs.anomaly_scores != 0) functions.push_back({"anomaly_score", "float", ""});
  return functions;
}

}  // namespace sapwood::codegen
