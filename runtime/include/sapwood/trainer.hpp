// Trains any kind of model in the caller's memory, a step at a time.
#pragma once

#include "sapwood/plan.hpp"

namespace sapwood {

class Ranks;
class Workers;

namespace detail {
class Session;
}

struct Buffers {
  /// Scratch, aligned to 8 bytes: at least Plan::min_workspace_bytes.
  Bytes workspace;
  /// Aligned to 4 bytes. It may be smaller than Plan::max_model_bytes; if it fills up, the finished trees remain.
  Bytes model;
  /// Optional, and aligned to 4 bytes: receives the payload of the model's statistics section.
  Bytes statistics{};
};

struct TrainOptions {
  Kernel kernel = Kernel::automatic;
  /// Rows for boosting's early stopping to judge by, in place of a part of the training rows.
  const Dataset* validation = nullptr;
  /// A forest or boosted model to carry on from. If it lies at the start of Buffers::model it gains the new trees,
  /// and loses its optional sections; otherwise that buffer receives the new trees alone.
  const Model* resume = nullptr;
  /// The finished ranks, for a plan with Resources::shared_ranks.
  const Ranks* ranks = nullptr;
  /// The threads, for a plan with Resources::threads.
  Workers* workers = nullptr;
  /// Trains this many trees in place of the oldest of the forest `resume`, which is first copied to Buffers::model if
  /// it lies elsewhere. A tree goes just before its successor is grown, and only if there are n_estimators of them.
  std::uint32_t replace = 0;
};

/// The number that the next tree or stage gets when training resumes from `model`.
std::uint32_t next_tree_number(const Model& model);

/// A handle: all state lies in the workspace. The plan, and all that it and the arguments point to, must stay in
/// place until training ends.
class Trainer {
 public:
  /// Checks the buffers and shapes, and does no other work. It is inlined so that only programs that resume link that.
  [[gnu::always_inline]] Status start(const Plan& plan, const Dataset& data, const Buffers& buffers,
                                      const TrainOptions& options = {}) {
    const bool resumes = options.resume != nullptr || options.replace != 0;
    const Status status = start_afresh(plan, data, buffers, options);
    return resumes && status.ok() ? resume() : status;
  }
  /// Searches one node, ranks or checks one column, or makes a few passes over the rows between trees.
  /// Returns Code::running until training has ended, and from then on how it ended.
  Status step();
  /// Steps to the end.
  Status run();

  /// The trees finished so far, as a whole model; not open until the data has been checked.
  [[nodiscard]] Model model() const;
  [[nodiscard]] ConstBytes statistics() const;
  [[nodiscard]] std::uint32_t trees_done() const;
  /// How many of those count: early stopping takes back the stages after the best one.
  [[nodiscard]] std::uint32_t trees_kept() const;
  /// The kernel in use. The least workspace has no room for vectors.
  [[nodiscard]] Kernel kernel() const;

  /// Empties the model and the statistics, once the caller has copied them, so that their buffers need hold only one
  /// tree. Call it right after a step that finished a tree.
  void drain();
  /// Makes the next trees of a forest or an embedding those numbered from `first`, and `count` of them in all.
  /// Call it before the first step or after the last.
  void schedule(std::uint32_t first, std::uint32_t count);
  /// Writes a number for each row, which is 0 unless a forest's tree `number` drew it. Call it after the last step.
  void count_draws(std::uint32_t number, std::uint32_t* counts) const;

 private:
  friend class LearnerCore;

  /// Starts the same training again, in other buffers that start() would accept.
  void start_over(const Buffers& buffers);
  Status start_afresh(const Plan& plan, const Dataset& data, const Buffers& buffers, const TrainOptions& options);
  Status resume();

  detail::Session* session_ = nullptr;
};

}  // namespace sapwood
