// The phases of training.
#include "sapwood/train/plan.hpp"

namespace sapwood::detail {
namespace {

Method method_for(const Plan& plan, std::size_t workspace) {
  const Parts& parts = plan.parts;
  return workspace >= plan.fast_workspace_bytes ? parts.fast : Method{parts.least, parts.builder};
}

}  // namespace

Session* Session::start(const Plan& plan, const Dataset& data, const Buffers& buffers, const TrainOptions& options) {
  Arena arena(buffers.workspace);
  const Plan& fitted = plan.parts.shrink != nullptr ? plan.parts.shrink(arena, plan, buffers.workspace.size) : plan;
  return new (arena.take<Session>(1)) Session(arena, fitted, data, buffers, options);
}

Session::Session(Arena& arena, const Plan& plan, const Dataset& data, const Buffers& buffers,
                 const TrainOptions& options)
    : plan_(plan),
      data_(copy_of(data)),
      options_(options),
      output_(plan, buffers.model, buffers.statistics),
      weights_(plan.parts.weights(arena, plan, &data_)),
      ensemble_(create_ensemble(arena)),
      grower_(arena, plan, plan.parts.tree, method_for(plan, buffers.workspace.size),
              {ensemble_->task(), data_, options.kernel, options.ranks, options.workers}) {
  schedule(plan.parameters.first_tree, plan.parameters.n_estimators);
}

Ensemble* Session::create_ensemble(Arena& arena) {
  const Ensemble::Context context{
      data_, output_, options_.validation, weights_, plan_.parts.loss, options_.workers, options_.kernel};
  return plan_.parts.ensemble(arena, plan_, &context);
}

void Session::schedule(u32 first, u32 count) {
  number_ = first_number_ = first;
  end_number_ = first + count;
  if (phase_ == Phase::ended && ending_.ok() && count != 0) phase_ = Phase::start_tree;
}

Status Session::check_targets_and_weights() {
  const ConstraintFunctions* constraint = plan_.parts.tree.search.constraint;
  Status status = constraint != nullptr ? constraint->check(plan_, data_) : Code::ok;
  if (status.ok()) status = plan_.parts.check_targets(plan_, data_);
  return status.ok() && weights_ != nullptr ? weights_->prepare(options_.validation) : status;
}

void Session::start_task(u32 number, u32 output) {
  ensemble_->start_tree(tree_seed(plan_.parameters.seed, number, output), output);
}

Status Session::finish_tree() {
  const NewTree tree = grower_.finish_tree();
  tree.amend().number = number_;
  tree.amend().output = tree_in_stage_;
  if (++tree_in_stage_ == plan_.extent.trees_per_stage) {
    tree_in_stage_ = 0;
    ++number_;
  }
  return ensemble_->finish_tree(tree);
}

Session::Phase Session::phase_between_trees() const {
  return number_ == end_number_ || ensemble_->has_ended() ? Phase::finish : Phase::start_tree;
}

/// Takes one step of the current phase, and moves on to the next phase if that step returns ok.
Status Session::advance() {
  Status status;
  Phase next = Phase::ended;
  switch (phase_) {
    case Phase::targets:
      status = check_targets_and_weights();
      next = Phase::features;
      break;
    case Phase::features:
      status = grower_.prepare(column_++);
      next = Phase::ensemble;
      break;
    case Phase::ensemble:
      status = ensemble_->prepare();
      next = phase_between_trees();
      break;
    case Phase::start_tree:
      start_task(number_, tree_in_stage_);
      grower_.start_tree(output_.room_for_tree(), output_.room_for_statistics());
      next = Phase::grow;
      break;
    case Phase::grow:
      status = grower_.step();
      next = Phase::finish_tree;
      break;
    case Phase::finish_tree:
      status = finish_tree();
      next = phase_between_trees();
      break;
    case Phase::finish:
    case Phase::ended: break;
  }
  if (status.ok()) phase_ = next;
  return status;
}

Status Session::step() {
  if (phase_ == Phase::ended) return ending_;
  Status status = advance();
  if (status.running() || (status.ok() && phase_ != Phase::ended)) return Code::running;
  if (status.code == Code::model_full) status.detail = plan_.max_model_bytes;
  if (status.code == Code::statistics_full) status.detail = plan_.max_statistics_bytes;
  phase_ = Phase::ended;
  return ending_ = ensemble_->finish(status);
}

}  // namespace sapwood::detail
