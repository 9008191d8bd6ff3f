// Training that carries on from a model. Only programs that do so link this.
#include "sapwood/train/ensembles/model_output.hpp"

namespace sapwood::detail {
namespace {

Status start(const Model& old, bool replaces, const format::Header& header, Bytes buffer, ModelWriter& writer) {
  const format::Header& was = old.header();
  const KindTraits kind = traits_of(header.kind);
  if (!kind.can_continue || (replaces && !kind.is_forest)) return Code::cannot_continue;
  // These hold only for the trees that they were fitted to.
  if (old.calibration() != nullptr || old.operating_point() != nullptr) return Code::cannot_continue;
  if (was.kind != header.kind || was.link != header.link || was.leaf_bits != header.leaf_bits ||
      was.n_outputs != header.n_outputs || was.n_features != header.n_features ||
      was.n_trees % old.trees_per_stage() != 0) {
    return Code::cannot_continue;
  }
  if (old.bytes().data == buffer.data) return writer.take_over(buffer);
  if (!replaces) return writer.start_like(buffer, old);
  if (buffer.size < sizeof(format::Preamble) + old.core().size) return Code::model_full;
  Status status = writer.start_like(buffer, old);
  for (const Tree tree : old.trees()) status = status.ok() ? writer.append(tree) : status;
  return status;
}

void make_room(ModelWriter& writer, u32 most) {
  const u32 trees = writer.model().n_trees();
  if (trees >= most) writer.keep_trees(1, trees - 1);
}

}  // namespace

const ResumeFunctions resume_functions{start, make_room};

}  // namespace sapwood::detail
