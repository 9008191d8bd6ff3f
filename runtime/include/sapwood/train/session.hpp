// One run of training: it makes the parts, and passes tasks and trees between them a step at a time. It lies at the
// workspace's start. Only the Trainer uses it.
#pragma once

#include "sapwood/train/parts.hpp"
#include "sapwood/train/train_options.hpp"

namespace sapwood {

class Trainer;

namespace detail {

class Session {
 public:
  /// The workspace that the constructor takes with this method.
  static constexpr u64 bytes(const Setup& setup, const Parts& parts, const Method& method) {
    Arena arena;
    arena.take<Session>(1);
    parts.weights(arena, setup, nullptr);
    parts.ensemble(arena, setup, nullptr);
    Grower::reserve(arena, setup, parts.tree, method);
    return arena.used();
  }

 private:
  friend class sapwood::Trainer;

  enum class Phase : u8 { targets, features, ensemble, start_tree, grow, finish_tree, finish, ended };

  static Session* start(const Plan& plan, const Dataset& data, const Buffers& buffers, const TrainOptions& options);
  Session(Arena& arena, const Plan& plan, const Dataset& data, const Buffers& buffers, const TrainOptions& options);

  /// Field by field, since nothing else in training links memcpy.
  static Dataset copy_of(const Dataset& data) {
    return {data.features, data.targets, data.n_classes, data.weights, data.categorical};
  }
  Ensemble* create_ensemble(Arena& arena);
  void schedule(u32 first, u32 count);
  /// Readies the ensemble for the tree of this number and output.
  void start_task(u32 number, u32 output);
  Status step();
  Status advance();
  Status check_targets_and_weights();
  Status finish_tree();
  [[nodiscard]] Phase phase_between_trees() const;

  const Plan& plan_;
  const Dataset data_;
  const TrainOptions options_;
  ModelOutput output_;
  RowWeights* weights_;
  Ensemble* ensemble_;
  Grower grower_;
  Status ending_;
  /// The stages that were scheduled, by number; the current one; and the current tree's place in that.
  u32 first_number_ = 0;
  u32 end_number_ = 0;
  u32 number_ = 0;
  u32 tree_in_stage_ = 0;
  u32 column_ = 0;
  Phase phase_ = Phase::targets;
};

}  // namespace detail
}  // namespace sapwood
