// Which model a learner predicts with, while it trains and afterwards.
#include "sapwood/learner.hpp"

namespace sapwood {

void LearnerCore::begin(Bytes model_buffer, std::uint32_t* store_lock) {
  keeps_old_ = has_model() && model_.bytes().data != model_buffer.data;
  training_ = true;
  store_lock_ = store_lock;
  if (store_lock_ != nullptr) ++*store_lock_;
}

Status LearnerCore::step() {
  if (!training_) return Code::not_started;
  const Status status = trainer_.step();
  if (const Model trained = trainer_.model(); trained.is_open() && (status.ok() || !keeps_old_)) model_ = trained;
  if (!status.running()) cancel();
  return status;
}

Status LearnerCore::run() {
  Status status = step();
  while (status.running()) status = step();
  return status;
}

void LearnerCore::cancel() {
  if (training_ && store_lock_ != nullptr) --*store_lock_;
  training_ = false;
}

Status LearnerCore::open(const Plan& plan, ConstBytes saved) {
  Model opened;
  if (const Status status = opened.open(saved); !status.ok()) return status;
  const format::Header& header = opened.header();
  if (header.kind != plan.parameters.kind || header.task != plan.parameters.task ||
      header.n_features != plan.shape.features || header.n_outputs != plan.shape.outputs ||
      predictor_bytes(header) > predictor_bytes(plan)) {
    return Code::shape_mismatch;
  }
  cancel();
  model_ = opened;
  return Code::ok;
}

}  // namespace sapwood
