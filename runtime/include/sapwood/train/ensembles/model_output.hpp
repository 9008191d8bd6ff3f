// The model and the statistics that training writes, tree by tree, in the caller's buffers.
#pragma once

#include "sapwood/model/model_writer.hpp"
#include "sapwood/train/data/setup.hpp"

namespace sapwood::detail {

/// How training carries on from a model: with more trees, or with new ones in place of its oldest.
struct ResumeFunctions {
  /// Checks that `old` is of this form, and starts `writer` in `buffer`.
  Status (*start)(const Model& old, bool replaces, const format::Header& header, Bytes buffer, ModelWriter& writer);
  /// Drops the oldest tree if there are `most` of them.
  void (*make_room)(ModelWriter& writer, u32 most);
};

extern const ResumeFunctions resume_functions;

/// All null for a new model.
struct Resumption {
  const ResumeFunctions* functions = nullptr;
  const Model* old = nullptr;
  bool replaces = false;
};

class ModelOutput {
 public:
  ModelOutput(const Setup& setup, Bytes model, Bytes statistics)
      : setup_(setup), buffer_(model), statistics_(statistics) {}

  void resume(const Resumption& resumption) { resumption_ = resumption; }
  [[nodiscard]] const Resumption& resumption() const { return resumption_; }

  /// Starts the model, or checks that the one to resume is of this form.
  Status start(LeafType leaf_type, Link link, u32 leaf_bits, bool has_offsets = false, float weight_unit = 1);
  /// Not open until it has been started.
  [[nodiscard]] Model model() const { return is_started_ ? writer_.model() : Model(); }
  ModelWriter& writer() { return writer_; }
  [[nodiscard]] ConstBytes statistics() const { return {statistics_.data, statistics_used_}; }

  /// Where the next tree is to be written, and its statistics.
  Bytes room_for_tree();
  [[nodiscard]] Bytes room_for_statistics() const;
  /// Adds the tree that was written there to the model.
  void keep_tree();
  /// Takes back the latest trees, as far as they are still here.
  void drop_trees(u32 count);
  /// Empties both buffers of trees, once the caller has copied them.
  void forget_trees();

  [[nodiscard]] u32 trees_done() const { return done_; }
  [[nodiscard]] u32 trees_kept() const { return done_ - dropped_; }

 private:
  const Setup& setup_;
  Bytes buffer_;
  Bytes statistics_;
  std::size_t statistics_used_ = 0;
  Resumption resumption_;
  ModelWriter writer_;
  u32 done_ = 0;
  u32 dropped_ = 0;
  /// Those of the trees done that are still in the buffers.
  u32 held_ = 0;
  bool is_started_ = false;
};

}  // namespace sapwood::detail
