// The public handle of a training session.
#include "sapwood/train/trainer.hpp"

namespace sapwood {
namespace {

bool is_aligned(Bytes bytes, std::uintptr_t alignment) {
  return reinterpret_cast<std::uintptr_t>(bytes.data) % alignment == 0;
}

}  // namespace

Status Trainer::start_afresh(const Plan& plan, const Dataset& data, const Buffers& buffers,
                             const TrainOptions& options) {
  session_ = nullptr;
  Status status = plan.status.ok() ? detail::check_shapes(plan, data, false) : plan.status;
  if (status.ok() && options.validation != nullptr) status = detail::check_shapes(plan, *options.validation, true);
  if (!status.ok()) return status;
  if (buffers.workspace.size < plan.min_workspace_bytes) return {Code::workspace_too_small, plan.min_workspace_bytes};
  if (!is_aligned(buffers.workspace, 8) || !is_aligned(buffers.model, 4) || !is_aligned(buffers.statistics, 4)) {
    return Code::misaligned_buffer;
  }
  if (buffers.statistics.data != nullptr && !plan.resources.statistics) return Code::shape_mismatch;
  if (!is_available(options.kernel)) return Code::kernel_unavailable;
  if (plan.ranks_bytes != 0 && plan.resources.shared_ranks && options.ranks == nullptr) return Code::shape_mismatch;
  workspace_.begin(buffers.workspace);
  session_ = detail::Session::start(plan, data, buffers, options);
  return Code::ok;
}

std::uint32_t next_tree_number(const Model& model) {
  std::uint32_t next = 0;
  for (const Tree tree : model.trees()) next = detail::maximum(next, tree.header().number + 1);
  return next;
}

Status Trainer::resume() {
  detail::Session& session = *session_;
  const TrainOptions& options = session.options_;
  session_ = nullptr;
  if (options.resume == nullptr || !options.resume->is_open()) return Code::not_a_model;
  const std::uint32_t first = detail::maximum(session.first_number_, next_tree_number(*options.resume));
  const std::uint32_t count = options.replace != 0 ? options.replace : session.plan_.parameters.n_estimators;
  if (count > UINT32_MAX - first) return Code::cannot_continue;
  session.output_.resume({&detail::resume_functions, options.resume, options.replace != 0});
  session.schedule(first, count);
  session_ = &session;
  return Code::ok;
}

void Trainer::start_over(const Buffers& buffers) {
  // The new session takes the old one's place.
  const Dataset data = detail::Session::copy_of(session_->data_);
  const TrainOptions options = session_->options_;
  const detail::Resumption resumption = session_->output_.resumption();
  const std::uint32_t first = session_->first_number_;
  const std::uint32_t count = session_->end_number_ - first;
  session_ = detail::Session::start(session_->plan_, data, buffers, options);
  session_->output_.resume(resumption);
  session_->schedule(first, count);
}

Status Trainer::step() { return session_ != nullptr ? session_->step() : Code::not_started; }

Status Trainer::run() {
  Status status = step();
  while (status.running()) status = step();
  return status;
}

Model Trainer::model() const { return session_ != nullptr ? session_->output_.model() : Model(); }

ConstBytes Trainer::statistics() const { return session_ != nullptr ? session_->output_.statistics() : ConstBytes(); }

std::uint32_t Trainer::trees_done() const { return session_ != nullptr ? session_->output_.trees_done() : 0; }

std::uint32_t Trainer::trees_kept() const { return session_ != nullptr ? session_->output_.trees_kept() : 0; }

Kernel Trainer::kernel() const { return session_ != nullptr ? session_->grower_.kernel() : Kernel::scalar; }

Status Trainer::take_trees() {
  if (!model().is_open()) return Code::not_started;
  session_->output_.forget_trees();
  return Code::ok;
}

Status Trainer::schedule(std::uint32_t first, std::uint32_t count) {
  if (session_ == nullptr) return Code::not_started;
  session_->schedule(first, count);
  return Code::ok;
}

Status Trainer::skip_feature_checks() {
  if (session_ == nullptr) return Code::not_started;
  // In place, each step of preparing checks one column, and the last is what moves training on.
  if (session_->plan_.ranks_bytes == 0) session_->column_ = session_->plan_.shape.features - 1;
  return Code::ok;
}

Status Trainer::stop() {
  using Phase = detail::Session::Phase;
  if (!model().is_open() || session_->tree_in_stage_ != 0) return Code::not_started;
  if (session_->phase_ == Phase::start_tree) session_->phase_ = Phase::finish;
  return session_->phase_ == Phase::finish ? Code::ok : Code::not_started;
}

Status Trainer::count_draws(std::uint32_t number, std::uint32_t* counts) const {
  if (!model().is_open()) return Code::not_started;
  const Parameters& p = session_->plan_.parameters;
  if (p.kind == Kind::adaboost) return Code::bad_task;
  session_->start_task(number, 0);
  const detail::TreeTask& task = session_->ensemble_->task();
  task.source->draw_rows(counts);
  // A bootstrap of weighted rows leaves its counts in the tree's weights.
  const bool draws_with_replacement = p.bootstrap && p.kind != Kind::boost;
  if (draws_with_replacement && task.weights != nullptr && p.class_weight != ClassWeight::balanced_subsample) {
    for (std::uint32_t row = 0; row < task.targets.rows; ++row)
      counts[row] = static_cast<std::uint32_t>(task.weights[row]);
  }
  return Code::ok;
}

}  // namespace sapwood
