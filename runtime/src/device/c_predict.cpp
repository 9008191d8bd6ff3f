// The C API's prediction.
#include "device/c_handles.hpp"

using namespace sapwood;
using namespace sapwood::detail;

namespace {

bool does(const CLearner& self, Task task) { return self.core.has_model() && self.plan.parameters.task == task; }
bool is_a(const CLearner& self, Kind kind) { return self.core.has_model() && self.plan.parameters.kind == kind; }

Matrix matrix_of(const CLearner& self, const void* row) {
  return {row, self.feature_type, 1, self.plan.shape.features, 0, 1};
}

Prediction predict(sapwood_learner* learner, const void* row) {
  const CLearner& self = inside(learner);
  const Matrix matrix = matrix_of(self, row);
  return predict_row(self.core.model(), self.sums, MatrixRow{&matrix, 0});
}

}  // namespace

int32_t sapwood_classify(sapwood_learner* learner, const void* row) {
  if (!does(inside(learner), Task::classify)) return -1;
  return static_cast<int32_t>(predict(learner, row).label_at(inside(learner).core.model().operating_point()));
}

int32_t sapwood_classify_confidence(sapwood_learner* learner, const void* row, uint8_t* percent) {
  *percent = 0;
  if (!does(inside(learner), Task::classify)) return -1;
  const Prediction prediction = predict(learner, row);
  *percent = prediction.confidence();
  return static_cast<int32_t>(prediction.label());
}

bool sapwood_probabilities(sapwood_learner* learner, const void* row, float* probabilities) {
  if (!does(inside(learner), Task::classify)) return false;
  predict(learner, row).probabilities(probabilities);
  return true;
}

double sapwood_regress(sapwood_learner* learner, const void* row, uint32_t output) {
  const bool suits = does(inside(learner), Task::regress) && output < inside(learner).plan.shape.outputs;
  return suits ? predict(learner, row).value(output) : __builtin_nan("");
}

float sapwood_anomaly_score(sapwood_learner* learner, const void* row) {
  return is_a(inside(learner), Kind::isolation) ? predict(learner, row).anomaly_score() : __builtin_nanf("");
}

bool sapwood_is_outlier(sapwood_learner* learner, const void* row) {
  return is_a(inside(learner), Kind::isolation) && predict(learner, row).inlier_sign() < 0;
}

bool sapwood_embed(const sapwood_learner* learner, const void* row, uint32_t* columns, size_t capacity) {
  const CLearner& self = inside(learner);
  if (!is_a(self, Kind::embedding) || capacity < self.core.model().n_trees()) return false;
  const Matrix matrix = matrix_of(self, row);
  find_columns(self.core.model(), MatrixRow{&matrix, 0}, columns);
  return true;
}
