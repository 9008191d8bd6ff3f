// The C API that only predicts.
#include "sapwood/device/c_predictor.h"

#include "device/c_handles.hpp"
#include "predict/add_offset.hpp"
#include "predict/median.hpp"
#include "predict/sums.hpp"

using namespace sapwood;
using namespace sapwood::detail;

namespace {

/// All zeros is a predictor with no model, so one that was never initialised gives no answers.
struct [[gnu::may_alias]] CPredictor {
  std::uint64_t fingerprint;
  Model model;
  Bytes scratch;
  std::uint32_t features;
  Element feature_type;
  /// How initialising went.
  Code code;
};

static_assert(sizeof(CPredictor) <= sizeof(sapwood_predictor));
static_assert(SAPWOOD_ANY_FEATURES == any_features && SAPWOOD_ANY_OUTPUTS == any_outputs);
static_assert(SAPWOOD_SCRATCH_BYTES(std::size_t{3}) == predictor_bytes(3));

CPredictor& state_of(sapwood_predictor* predictor) { return *reinterpret_cast<CPredictor*>(predictor); }

/// A row of any type, as float32s. It takes less code than a MatrixRow, which has strides.
struct TypedRow {
  const void* values;
  Element element;

  [[gnu::noinline]] float operator[](std::uint32_t feature) const {
    return Matrix{values, element, 1, 0, 0, 1}.at<float>(0, feature);
  }
};

Prediction walk_trees(sapwood_predictor* predictor, const void* row) {
  const CPredictor& self = state_of(predictor);
  return predict_row(self.model, self.scratch.data, TypedRow{row, self.feature_type});
}

/// Prediction::value(), without the double arithmetic and the heaps that it links.
double value_of(const CPredictor& self, const Prediction& prediction, std::uint32_t output) {
  const format::Header& header = self.model.header();
  const float value = header.link == Link::median && header.n_trees > 0
                          ? RunningMedian(self.scratch.data, header.n_trees, header.n_trees).value_by_bisection()
                          : value_of_sum(header.link, prediction.value_sum(output), header.n_trees);
  // Adding -0 changes no number, not even a zero's sign.
  return add_offset(value, header.has_offsets() ? self.model.offset(output) : -0.0);
}

/// How many numbers of this kind the model gives, or 0 if that is more than `capacity`.
[[gnu::noinline]] std::size_t count_of(const sapwood_predictor* predictor, std::uint32_t sapwood_outputs::*kind,
                                       std::size_t capacity) {
  const std::size_t count = sapwood_predictor_outputs(predictor).*kind;
  return count <= capacity ? count : 0;
}

}  // namespace

sapwood_status sapwood_predictor_init(sapwood_predictor* predictor, uint64_t fingerprint, uint32_t features,
                                      uint8_t feature_type, void* scratch, size_t scratch_bytes) {
  Code code = Code::ok;
  if (reinterpret_cast<std::uintptr_t>(scratch) % 8 != 0) code = Code::misaligned_buffer;
  if (!is_element(feature_type)) code = Code::bad_element_type;
  if (features == 0) code = Code::no_features;
  new (predictor)
      CPredictor{fingerprint, {}, {scratch, scratch_bytes}, features, static_cast<Element>(feature_type), code};
  return to_c(code);
}

sapwood_status sapwood_predictor_open(sapwood_predictor* predictor, const void* model, size_t bytes) {
  CPredictor& self = state_of(predictor);
  if (self.code != Code::ok) return to_c(self.code);
  Model opened;
  Status status = opened.open({model, bytes}, self.features, self.fingerprint);
  const std::size_t needed = status.ok() ? predictor_bytes(opened.header()) : 0;
  if (self.scratch.size < needed) status = {Code::workspace_too_small, needed};
  // A model that lies where the old one did has overwritten it, even if it is refused.
  if (self.model.is_open() && self.model.bytes().data == model) self.model = {};
  if (status.ok()) self.model = opened;
  return to_c(status);
}

void sapwood_predictor_close(sapwood_predictor* predictor) { state_of(predictor).model = {}; }

sapwood_outputs sapwood_predictor_outputs(const sapwood_predictor* predictor) {
  const Model& model = reinterpret_cast<const CPredictor*>(predictor)->model;
  const Outputs outputs = model.is_open() ? outputs_of(model.header()) : Outputs();
  return {outputs.probabilities, outputs.scores, outputs.values, outputs.anomaly_scores, outputs.columns};
}

int32_t sapwood_predict_class(sapwood_predictor* predictor, const void* row) {
  if (count_of(predictor, &sapwood_outputs::probabilities, SIZE_MAX) == 0) return -1;
  // label() would link what only staged predictions need.
  return static_cast<int32_t>(walk_trees(predictor, row).label_at(state_of(predictor).model.operating_point()));
}

int32_t sapwood_predict_confidence(sapwood_predictor* predictor, const void* row, uint8_t* percent) {
  *percent = 0;
  if (count_of(predictor, &sapwood_outputs::probabilities, SIZE_MAX) == 0) return -1;
  const Prediction prediction = walk_trees(predictor, row);
  *percent = prediction.confidence();
  return static_cast<int32_t>(prediction.label());
}

float sapwood_predict_anomaly_score(sapwood_predictor* predictor, const void* row) {
  if (count_of(predictor, &sapwood_outputs::anomaly_scores, 1) == 0) return __builtin_nanf("");
  return walk_trees(predictor, row).anomaly_score();
}

bool sapwood_predict_is_outlier(sapwood_predictor* predictor, const void* row) {
  return count_of(predictor, &sapwood_outputs::anomaly_scores, 1) != 0 && walk_trees(predictor, row).inlier_sign() < 0;
}

size_t sapwood_predict_probabilities(sapwood_predictor* predictor, const void* row, float* out, size_t capacity) {
  const size_t count = count_of(predictor, &sapwood_outputs::probabilities, capacity);
  if (count != 0) walk_trees(predictor, row).probabilities(out);
  return count;
}

size_t sapwood_predict_scores(sapwood_predictor* predictor, const void* row, float* out, size_t capacity) {
  const size_t count = count_of(predictor, &sapwood_outputs::scores, capacity);
  if (count != 0) walk_trees(predictor, row).scores(out);
  return count;
}

size_t sapwood_predict_values(sapwood_predictor* predictor, const void* row, double* out, size_t capacity) {
  const size_t count = count_of(predictor, &sapwood_outputs::values, capacity);
  if (count == 0) return 0;
  const Prediction prediction = walk_trees(predictor, row);
  for (std::uint32_t output = 0; output < count; ++output)
    out[output] = value_of(state_of(predictor), prediction, output);
  return count;
}

size_t sapwood_predict_columns(sapwood_predictor* predictor, const void* row, uint32_t* out, size_t capacity) {
  const size_t count = count_of(predictor, &sapwood_outputs::columns, capacity);
  const CPredictor& self = state_of(predictor);
  if (count != 0) find_columns(self.model, TypedRow{row, self.feature_type}, out);
  return count;
}
