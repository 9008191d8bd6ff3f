// What a chunk of a node's rows add to the sums, gathered once for several features.
#pragma once

#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {

class RowChunk {
 public:
  static constexpr u32 capacity = 256;

  struct Arrays {
    u32 classes;
    /// By label.
    u32* slot_of;
    /// By position. A row's slot is its class's word in a record. For one output it is 1 above the pivot, else 0.
    u32* slots;
    u32* weights;
    Block* records;
  };

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const Extent& e = setup.extent;
    return {e.values, arena.take<u32>(e.of_classes ? e.values : 0), arena.take<u32>(capacity),
            arena.take<u32>(e.of_classes ? capacity : 0),
            arena.take<Block>(e.of_classes ? 0 : u64{capacity} * e.record_blocks)};
  }
  RowChunk(const Arrays& arrays, const Samples& samples, const NodeSums& sums)
      : arrays_(arrays), samples_(samples), sums_(sums) {}

  /// Adds a node up into `sums`, which is the constructor's. Its records then have only the classes that it has, which
  /// `labels` receives.
  void add_up(const Node& node, NodeSums& sums, u32* labels);
  /// For a node whose sums are loaded.
  void start_node();
  void load(const u32* entries, u32 count);

  /// The loaded rows' own records, where those are one block long. Those of classes are written to `room`.
  [[nodiscard]] const Block* records(Block* room) const;
  /// Adds each loaded row to record `bin_of[i]`.
  void add_to(const u32* bin_of, Block* bins) const;
  /// For one output: to record 2 x `bin_of[i]`, or to the next if its target is above the pivot.
  void add_by_side(const u32* bin_of, Block* bins) const;

  /// For one output: the node's mean, rounded down, and the range of the targets loaded since start_node(),
  /// or of all the node's once find_spread() has been called.
  void find_spread(const Node& node);
  [[nodiscard]] i32 pivot() const { return pivot_; }
  [[nodiscard]] i32 least() const { return least_; }
  [[nodiscard]] i32 greatest() const { return greatest_; }

 private:
  template <class Visit>
  void for_each(const u32* entries, u32 count, Visit visit) const;
  void add_up_classes(const Node& node, NodeSums& sums, u32* labels);
  void load_one_output(const u32* entries);
  void load_outputs(const u32* entries);

  const Arrays arrays_;
  const Samples& samples_;
  const NodeSums& sums_;
  u32 count_ = 0;
  i32 pivot_ = 0;
  i32 least_ = 0;
  i32 greatest_ = 0;
};

}  // namespace sapwood::detail
