// Training that carries on from a model: with more trees, or with new ones in place of its oldest.
#include "ensemble/session.hpp"

namespace sapwood {
namespace detail {
namespace {

Status start_model(Session& session, const format::Header& header, Bytes buffer) {
  const Model& old = *session.options.resume;
  const format::Header& was = old.header();
  const bool replaces = session.options.replace != 0;
  const bool continues = is_bagged(header.kind) ? header.kind != Kind::tree : header.kind == Kind::boost && !replaces;
  // A calibration holds only for the trees that it was fitted to.
  if (old.calibration() != nullptr) return Code::cannot_continue;
  if (!continues || was.kind != header.kind || was.link != header.link || was.leaf_bits != header.leaf_bits ||
      was.n_outputs != header.n_outputs || was.n_features != header.n_features ||
      was.n_trees % old.trees_per_stage() != 0 || session.stages_left() > UINT32_MAX - session.number) {
    return Code::cannot_continue;
  }
  if (old.bytes().data == buffer.data) return session.model.take_over(buffer);
  if (!replaces) return session.model.start_like(buffer, old);
  if (buffer.size < sizeof(format::Preamble) + old.core().size) return Code::model_full;
  Status status = session.model.start_like(buffer, old);
  for (const Tree tree : old.trees()) status = status.ok() ? session.model.append(tree) : status;
  return status;
}

void make_room(Session& session) {
  if (session.options.replace == 0) return;
  const u32 trees = session.model.model().n_trees();
  if (trees >= session.parameters.n_estimators) session.model.keep_trees(1, trees - 1);
}

const ResumePart resume_part{start_model, make_room};

}  // namespace
}  // namespace detail

std::uint32_t next_tree_number(const Model& model) {
  std::uint32_t next = 0;
  for (const Tree tree : model.trees()) next = detail::greater(next, tree.header().number + 1);
  return next;
}

Status Trainer::resume() {
  const TrainOptions& options = session_->options;
  if (options.resume == nullptr || !options.resume->is_open()) {
    session_ = nullptr;
    return Code::not_a_model;
  }
  session_->resumption = &detail::resume_part;
  session_->schedule(detail::greater(session_->number, next_tree_number(*options.resume)),
                     options.replace != 0 ? options.replace : session_->stages_left());
  return Code::ok;
}

}  // namespace sapwood
