// Trains any kind of model in the caller's memory, a step at a time.
#pragma once

#include "sapwood/train/plan.hpp"

namespace sapwood {

/// The number that the next tree or stage gets when training resumes from `model`.
std::uint32_t next_tree_number(const Model& model);

/// A handle: all state lies in the workspace. The plan, and all that it and the arguments point to, must stay in
/// place until training ends.
class Trainer {
 public:
  /// Checks the buffers and shapes, and makes the parts. It is inlined so that only programs that resume link that.
  [[gnu::always_inline]] Status start(const Plan& plan, const Dataset& data, const Buffers& buffers,
                                      const TrainOptions& options = {}) {
    const bool resumes = options.resume != nullptr || options.replace != 0;
    const Status status = start_afresh(plan, data, buffers, options);
    return resumes && status.ok() ? resume() : status;
  }
  /// Searches one node, or with a tile grows one subtree; ranks or checks one column, or makes a few passes over the
  /// rows between trees. Returns Code::running until training has ended, and from then on how it ended.
  Status step();
  /// Steps to the end.
  Status run();

  /// The trees finished so far, as a whole model; not open until the data has been checked.
  [[nodiscard]] Model model() const;
  [[nodiscard]] ConstBytes statistics() const;
  [[nodiscard]] std::uint32_t trees_done() const;
  /// How many of those count once training has ended: early stopping takes back the stages after the best one.
  [[nodiscard]] std::uint32_t trees_kept() const;
  /// The kernel in use. The least workspace has no room for vectors.
  [[nodiscard]] Kernel kernel() const;

  // These five return Code::not_started unless training has got as far as they need.

  /// Empties the model and the statistics, once the caller has copied them, so that their buffers need hold only one
  /// tree. Call it right after a step that finished a tree.
  Status take_trees();
  /// Makes the next trees of a forest of any kind those numbered from `first`, and `count` of them in all.
  /// Call it before the first step or after the last.
  Status schedule(std::uint32_t first, std::uint32_t count);
  /// For a caller that has had the same features accepted, and lends them to several trainers. A trainer that ranks
  /// them checks them anyway. Call it before the first step.
  Status skip_feature_checks();
  /// Ends training as if the stages so far were all that was asked for. Call it right after a step that finished a
  /// stage, and then step to the end.
  Status stop();
  /// Writes how often each row is drawn for the tree or boosting stage `number`; with ClassWeight::balanced_subsample,
  /// only whether it is. AdaBoost's draws cannot be made again. Call it after the last step.
  Status count_draws(std::uint32_t number, std::uint32_t* counts) const;

 private:
  friend class LearnerCore;

  /// Starts the same training again, in other buffers that start() would accept.
  void start_over(const Buffers& buffers);
  Status start_afresh(const Plan& plan, const Dataset& data, const Buffers& buffers, const TrainOptions& options);
  Status resume();

  detail::Session* session_ = nullptr;
  detail::Loan workspace_;
};

}  // namespace sapwood
