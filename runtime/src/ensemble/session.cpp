// The phases of training.
#include "ensemble/session.hpp"

namespace sapwood::detail {
namespace {

u32 at_least_rows(Amount amount, u32 rows) {
  const double exact = amount.rule == Amount::Rule::count ? amount.value : amount.value * rows;
  const auto whole = static_cast<u32>(exact);
  return whole < exact ? whole + 1 : whole;
}

}  // namespace

Session::Session(const Plan& of, const Dataset& dataset, const Buffers& buffers, const TrainOptions& with)
    : plan(of),
      parameters(of.parameters),
      data(dataset),
      options(with),
      workspace(static_cast<unsigned char*>(buffers.workspace.data)),
      grower(of, array<u32>(of.layout.features)),
      model_buffer_(buffers.model),
      statistics_(buffers.statistics) {
  static_assert(sizeof(Session) <= session_bytes);
  schedule(parameters.first_tree, parameters.n_estimators);
  const std::size_t size = buffers.workspace.size;
  if (plan.parts.ranked == nullptr || size < plan.fast_workspace_bytes) {
    in_place_ = size >= plan.roomy.end ? &plan.roomy : &plan.least;
  }
  if (in_place_ != &plan.least) vector = vector_kernels(with.kernel == Kernel::automatic ? best_kernel() : with.kernel);
  set_up_grower();
  builder_ = plan.parts.builder->make(grower, workspace);
  grower.source = ensemble = plan.parts.ensemble->make(*this);
}

Session* Session::start_over(Session& old, const Buffers& buffers) {
  const Dataset dataset = old.data;
  const TrainOptions with = old.options;
  const ResumePart* resumes = old.resumption;
  const u32 first = old.first_number_;
  const u32 count = old.stages_;
  auto* session = new (buffers.workspace.data) Session(old.plan, dataset, buffers, with);
  session->resumption = resumes;
  session->schedule(first, count);
  return session;
}

void Session::set_up_grower() {
  const Layout& at = plan.layout;
  const u32 rows = grower.rows = data.features.rows;
  Samples& samples = grower.samples;
  samples.entries = array<u32>(at.samples);
  samples.set_rows(rows);
  samples.targets = data.targets;
  samples.levels = array<i32>(at.levels);
  samples.uncentred = parameters.criterion == Impurity::poisson || parameters.l2_regularization > 0;

  Search& search = grower.search;
  search.formulas = plan.parts.formulas;
  search.constraint = plan.parts.constraint;
  search.monotonic = parameters.monotonic_cst;
  search.random = parameters.splitter == Splitter::random;
  search.min_leaf_rows = at_least_rows(parameters.min_samples_leaf, rows);
  search.sums.total = array<Quad>(at.total);
  search.sums.values = plan.extent.values;
  search.sums.quads = plan.extent.record_quads;
  search.sums.of_classes = counts_classes(parameters);
  search.sums.rows_word = search.sums.of_classes ? plan.extent.values : output_rows_word;

  grower.limits.max_depth = parameters.max_depth;
  grower.limits.min_split_rows =
      greater(at_least_rows(parameters.min_samples_split, rows), 2 * lesser(search.min_leaf_rows, max_rows));
}

Status Session::start_model(LeafType leaf_type, Link link, u32 leaf_bits, bool has_offsets, float weight_unit) {
  const format::Header header{parameters.kind,
                              parameters.task,
                              leaf_type,
                              link,
                              static_cast<u8>(leaf_bits),
                              static_cast<u8>(has_offsets ? 1 : 0),
                              static_cast<u16>(plan.shape.outputs),
                              plan.shape.features,
                              0,
                              weight_unit};
  const Status status = resumption != nullptr ? resumption->start_model(*this, header, model_buffer_)
                                              : model.start(model_buffer_, header);
  has_model_ = status.ok();
  return status.code == Code::model_full ? Status(Code::model_full, plan.max_model_bytes) : status;
}

Status Session::check_targets_and_weights() {
  for (u32 feature = 0; feature < plan.shape.features; ++feature) {
    array<u32>(plan.layout.features)[feature] = feature;
    const int sign = parameters.monotonic_cst != nullptr ? parameters.monotonic_cst[feature] : 0;
    const bool categorical = data.categorical != nullptr && data.categorical[feature] != 0;
    if (sign * sign > (categorical ? 0 : 1)) return Code::bad_monotonic_cst;
  }
  const Status status = plan.parts.check_targets(data, parameters);
  return status.ok() && plan.parts.weights != nullptr ? plan.parts.weights->prepare(*this) : status;
}

void Session::start_tree() {
  if (resumption != nullptr) resumption->make_room(*this);
  Bytes room;
  if (statistics_.data != nullptr) {
    room = {static_cast<unsigned char*>(statistics_.data) + statistics_used_, statistics_.size - statistics_used_};
  }
  grower.writer.start(model.free_space(), room);
  grower.seed = derive(seed_of(number), output);
  ensemble->start_tree();
  builder_->start();
}

void Session::end_early(bool keep) {
  stages_left_ = 1;
  keeps_tree_ = keep;
}

Status Session::finish_tree() {
  grower.writer.finish();
  if (grower.writer.wants_statistics()) plan.parts.builder->finish_statistics(grower);
  const DraftTree tree(model.free_space().data);
  tree.amend().number = number;
  tree.amend().output = output;
  if (const Status status = ensemble->finish_tree(tree); !status.ok()) return status;
  if (keeps_tree_) {
    if (grower.writer.wants_statistics()) statistics_used_ += statistics_bytes(tree.n_nodes());
    model.commit_tree();
    ++trees_done;
    ++trees_held_;
  }
  if (++output == trees_per_stage(plan.shape, parameters)) {
    output = 0;
    ++number;
    --stages_left_;
  }
  return Code::ok;
}

void Session::drop_last_trees(Session& session, Status ending) {
  // A stage that was cut short would favour some classes, and no tree of a run that diverged is of use.
  if (!ending.ok()) session.trees_to_drop = ending.code == Code::diverged ? session.trees_done : session.output;
  if (session.trees_to_drop == 0) return;
  const Model model = session.model.model();
  const u32 kept = model.n_trees() - lesser(session.trees_to_drop, session.trees_held_);
  u32 index = 0;
  for (const Tree tree : model.trees()) {
    if (index++ < kept || session.statistics_.data == nullptr) continue;
    session.statistics_used_ -= statistics_bytes(tree.n_nodes());
  }
  session.model.keep_trees(0, kept);
}

/// Takes one step of the current phase, and returns ok if that ends the phase.
Status Session::advance() {
  switch (phase_) {
    case Phase::targets: return check_targets_and_weights();
    case Phase::features:
      return (in_place_ != nullptr ? plan.parts.in_place : plan.parts.ranked)->prepare(*this, cursor_++);
    case Phase::ensemble: return ensemble->prepare();
    case Phase::start_tree: start_tree(); return Code::ok;
    case Phase::grow: {
      const bool more = builder_->step();
      const Code code = grower.writer.code();
      if (code != Code::ok) return {code, code == Code::model_full ? plan.max_model_bytes : plan.max_statistics_bytes};
      return more ? Code::running : Code::ok;
    }
    case Phase::finish_tree: return finish_tree();
    default: return ensemble->finish();
  }
}

Status Session::step() {
  if (phase_ == Phase::ended) return ending_;
  const Status status = advance();
  if (status.running()) return status;
  if (!status.ok() || phase_ == Phase::finish) {
    if (const auto take_back = plan.parts.ensemble->take_back) take_back(*this, status);
    phase_ = Phase::ended;
    return ending_ = status;
  }
  phase_ = static_cast<Phase>(static_cast<u8>(phase_) + 1);
  if (phase_ == Phase::start_tree || phase_ == Phase::finish)
    phase_ = stages_left_ != 0 ? Phase::start_tree : Phase::finish;
  return Code::running;
}

void Session::drain() {
  model.keep_trees(0, 0);
  statistics_used_ = 0;
  trees_held_ = 0;
}

void Session::schedule(u32 first, u32 count) {
  number = first_number_ = first;
  stages_left_ = stages_ = count;
  if (phase_ == Phase::ended && ending_.ok() && count != 0) phase_ = Phase::start_tree;
}

}  // namespace sapwood::detail
