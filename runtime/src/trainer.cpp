// The public handle of a training session.
#include "sapwood/trainer.hpp"

#include <new>

#include "ensemble/bootstrap.hpp"
#include "ensemble/check_data.hpp"
#include "ensemble/session.hpp"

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
  session_ = new (buffers.workspace.data) detail::Session(plan, data, buffers, options);
  return Code::ok;
}

void Trainer::start_over(const Buffers& buffers) { session_ = detail::Session::start_over(*session_, buffers); }

Status Trainer::step() { return session_ != nullptr ? session_->step() : Code::not_started; }

Status Trainer::run() {
  Status status = step();
  while (status.running()) status = step();
  return status;
}

Model Trainer::model() const {
  return session_ != nullptr && session_->has_model() ? session_->model.model() : Model();
}

ConstBytes Trainer::statistics() const { return session_ != nullptr ? session_->statistics() : ConstBytes(); }

std::uint32_t Trainer::trees_done() const { return session_ != nullptr ? session_->trees_done : 0; }

std::uint32_t Trainer::trees_kept() const {
  return session_ != nullptr ? session_->trees_done - session_->trees_to_drop : 0;
}

Kernel Trainer::kernel() const {
  if (session_ == nullptr || session_->vector == nullptr) return Kernel::scalar;
  return session_->options.kernel == Kernel::automatic ? best_kernel() : session_->options.kernel;
}

void Trainer::drain() { session_->drain(); }

void Trainer::schedule(std::uint32_t first, std::uint32_t count) { session_->schedule(first, count); }

void Trainer::count_draws(std::uint32_t number, std::uint32_t* counts) const {
  detail::draw_bag(*session_, detail::derive(session_->seed_of(number), 0), counts);
}

}  // namespace sapwood
