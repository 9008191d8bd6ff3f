// Starts the model, and keeps its trees and their statistics in step.
#include "sapwood/train/ensembles/model_output.hpp"

namespace sapwood::detail {

Status ModelOutput::start(LeafType leaf_type, Link link, u32 leaf_bits, bool has_offsets, float weight_unit) {
  const format::Header header{setup_.parameters.kind,
                              setup_.parameters.task,
                              leaf_type,
                              link,
                              static_cast<u8>(leaf_bits),
                              has_offsets ? format::Header::offsets : u8{0},
                              static_cast<u16>(setup_.shape.outputs),
                              setup_.shape.features,
                              0,
                              weight_unit};
  const Status status =
      resumption_.old != nullptr
          ? resumption_.functions->start(*resumption_.old, resumption_.replaces, header, buffer_, writer_)
          : writer_.start(buffer_, header);
  is_started_ = status.ok();
  return status;
}

Bytes ModelOutput::room_for_tree() {
  if (resumption_.replaces) resumption_.functions->make_room(writer_, setup_.parameters.n_estimators);
  return writer_.free_space();
}

Bytes ModelOutput::room_for_statistics() const {
  if (statistics_.data == nullptr) return {};
  return {static_cast<u8*>(statistics_.data) + statistics_used_, statistics_.size - statistics_used_};
}

void ModelOutput::keep_tree() {
  if (statistics_.data != nullptr) statistics_used_ += statistics_bytes(Tree(writer_.free_space().data).n_nodes());
  writer_.commit_tree();
  ++done_;
  ++held_;
}

void ModelOutput::drop_trees(u32 count) {
  dropped_ = count;
  if (count == 0) return;
  const u32 kept = model().n_trees() - minimum(count, held_);
  u32 index = 0;
  for (const Tree tree : model().trees()) {
    if (index++ >= kept && statistics_.data != nullptr) statistics_used_ -= statistics_bytes(tree.n_nodes());
  }
  writer_.keep_trees(0, kept);
}

void ModelOutput::forget_trees() {
  writer_.keep_trees(0, 0);
  statistics_used_ = 0;
  held_ = 0;
}

}  // namespace sapwood::detail
