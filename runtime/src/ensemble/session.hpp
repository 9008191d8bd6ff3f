// One run of training: it takes an ensemble through its trees, a step at a time. It lies at the workspace's start.
#pragma once

#include <new>

#include "sapwood/model_writer.hpp"
#include "sapwood/ranks.hpp"
#include "sapwood/trainer.hpp"
#include "tree/grower.hpp"

namespace sapwood::detail {

/// An ensemble only supplies each tree's rows, weights, targets and seed, and amends its leaves.
class Ensemble : public TreeSource {
 public:
  /// Starts the model. It is called until it returns something other than Code::running.
  virtual Status prepare() = 0;
  /// Readies the grower for tree or stage Session::number.
  virtual void start_tree() {}
  /// May call Session::end_early().
  virtual Status finish_tree(DraftTree /*tree*/) { return Code::ok; }
  /// Called after the last tree.
  virtual Status finish() { return Code::ok; }

  u32 leaf_word(const Node& /*leaf*/, u32 word) override { return word; }

 protected:
  ~Ensemble() = default;
};

struct EnsemblePart {
  /// Constructs the ensemble in the workspace.
  Ensemble* (*make)(Session& session);
  /// Called when training ends, however it does. It may be null.
  void (*take_back)(Session& session, Status ending) = nullptr;
};

struct SplitterPart {
  /// Takes step number `step` towards setting Grower::splitter, and returns Code::running until it has.
  Status (*prepare)(Session& session, u32 step);
};

struct ResumePart {
  /// Checks that the model to resume is of this form, and readies Session::model.
  Status (*start_model)(Session& session, const format::Header& header, Bytes buffer);
  /// Called before each tree.
  void (*make_room)(Session& session);
};

struct WeightPart {
  /// Checks the weights, and works out the classes'.
  Status (*prepare)(Session& session);
  /// A row's sample weight times its class's weight, over Session::weight_scale.
  double (*of_row)(const Session& session, const Dataset& data, u32 row);
  /// Gives the rows that have a count their weights, and drops those of weight 0.
  void (*weigh_draw)(Session& session, u32* counts);
  /// Draws rows in proportion to their weights. The tree then weighs a row by its count.
  void (*bootstrap)(Session& session, Random random, u32 draws, u32* counts);
};

class Session {
 public:
  Session(const Plan& of, const Dataset& dataset, const Buffers& buffers, const TrainOptions& with);

  /// Replaces `old` by a session that has yet to take its first step, and has other buffers.
  static Session* start_over(Session& old, const Buffers& buffers);

  Status step();
  void drain();
  void schedule(u32 first, u32 count);
  /// Takes back the trees after the best stage, or those of a stage that was cut short.
  static void drop_last_trees(Session& session, Status ending);

  template <class T>
  [[nodiscard]] T* array(std::size_t offset) const {
    return reinterpret_cast<T*>(workspace + offset);
  }

  /// Starts the model, or checks that the one to resume is of this form.
  Status start_model(LeafType leaf_type, Link link, u32 leaf_bits, bool has_offsets = false, float weight_unit = 1);
  /// Makes the current tree the last, and leaves it out of the model unless `keep`.
  void end_early(bool keep);
  [[nodiscard]] bool has_weights() const {
    return data.weights.data != nullptr || parameters.class_weight != ClassWeight::none;
  }
  [[nodiscard]] u64 seed_of(u32 tree_number) const { return derive(derive(parameters.seed, Use::trees), tree_number); }
  [[nodiscard]] ConstBytes statistics() const { return {statistics_.data, statistics_used_}; }
  [[nodiscard]] bool has_model() const { return has_model_; }
  [[nodiscard]] u32 stages_left() const { return stages_left_; }
  /// The arrays of a splitter that works in place, which itself lies at Layout::end.
  [[nodiscard]] Scratch in_place_scratch() const { return {workspace, *in_place_, plan.extent.record_quads}; }

  const Plan& plan;
  const Parameters& parameters;
  const Dataset data;
  const TrainOptions options;
  unsigned char* const workspace;
  /// Null for the scalar kernel.
  const Kernels* vector = nullptr;
  Ranks own_ranks;
  ModelWriter model;
  Grower grower;
  Ensemble* ensemble = nullptr;
  /// Null for a new model.
  const ResumePart* resumption = nullptr;
  /// A power of two near the greatest sample weight.
  double weight_scale = 1;
  /// The current tree's number, or its stage's, and its place in the stage.
  u32 number = 0;
  u32 output = 0;
  u32 trees_done = 0;
  /// The last trees done that early stopping would take back.
  u32 trees_to_drop = 0;

 private:
  enum class Phase : u8 { targets, features, ensemble, start_tree, grow, finish_tree, finish, ended };

  void set_up_grower();
  Status advance();
  Status check_targets_and_weights();
  void start_tree();
  Status finish_tree();

  Bytes model_buffer_;
  Bytes statistics_;
  std::size_t statistics_used_ = 0;
  Builder* builder_ = nullptr;
  /// Null for the ranked splitter.
  const ScanLayout* in_place_ = nullptr;
  Status ending_;
  u32 cursor_ = 0;
  u32 stages_left_ = 0;
  /// As last scheduled.
  u32 first_number_ = 0;
  u32 stages_ = 0;
  u32 trees_held_ = 0;
  Phase phase_ = Phase::targets;
  bool has_model_ = false;
  bool keeps_tree_ = true;
};

template <class Estimator>
Ensemble* make_ensemble(Session& session) {
  static_assert(sizeof(Estimator) <= ensemble_bytes);
  return new (session.array<void>(session.plan.layout.ensemble)) Estimator(session);
}

/// Starts a regression model: with offsets where the targets need them, and with the grid that leaf_bits asks for.
Status start_regression_model(Session& session, Link link, float weight_unit = 1);
/// Chooses plain or compensated sums for the trees that a regression model has when training ends.
void choose_sums(Session& session, Status ending);

}  // namespace sapwood::detail
