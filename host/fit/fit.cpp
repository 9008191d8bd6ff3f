// Spreads training over threads: a forest's trees go to one thread each, and other kinds share the work of each tree.
#include "host/fit/fit.hpp"

#include <algorithm>
#include <chrono>

#include "host/core/memory.hpp"
#include "host/core/require.hpp"
#include "host/fit/arrangement.hpp"
#include "host/fit/counts.hpp"
#include "host/fit/out_of_bag.hpp"
#include "host/fit/outliers.hpp"
#include "host/fit/sharing_trial.hpp"
#include "host/fit/size_forecast.hpp"
#include "host/fit/tree_collection.hpp"
#include "host/model/front_end.hpp"
#include "host/model/model_file.hpp"
#include "sapwood/ranks.hpp"

namespace sapwood {
namespace {

using Clock = std::chrono::steady_clock;

/// A trainer, with room for the largest single tree.
struct Worker {
  Worker(const Plan& plan, bool with_statistics)
      : workspace(plan.fast_workspace_bytes, Memory::Use::throughout),
        model(plan.max_tree_bytes + sizeof(format::Preamble) + sizeof(format::Header) +
              std::size_t{12} * plan.shape.outputs),
        statistics(with_statistics ? plan.max_tree_statistics_bytes : 0) {}

  Memory workspace;
  Memory model;
  Memory statistics;
  Trainer trainer;
};

/// An isolation forest's threshold comes from all of its trees, so trainers that see only some leave it out.
Plan for_trainers(Plan plan, const Model* resumed) {
  Parameters& p = plan.parameters;
  if (has_independent_trees(p) || resumed != nullptr) p.contamination = 0;
  if (resumed != nullptr && traits_of(p.kind).is_forest)
    p.first_tree = std::max(p.first_tree, next_tree_number(*resumed));
  return plan;
}

bool is_of_same_form(const format::Header& a, const format::Header& b) {
  return a.kind == b.kind && a.n_features == b.n_features && a.leaf_bits == b.leaf_bits;
}

class Training {
 public:
  Training(const Dataset& data, const Parameters& parameters, const FitOptions& options)
      : data_(data),
        options_(options),
        arranged_(arrange(data, parameters, options)),
        plan_(for_trainers(arranged_.plan, options.resume)),
        forecast_(plan(), options.statistics),
        ranks_memory_(plan().ranks_bytes, Memory::Use::throughout),
        executor_(arranged_.threads) {
    // Trees with no target need nothing of the earlier ones, so they only join them at the end.
    const Model* resumed = traits_of(parameters.kind).takes_target ? options.resume : nullptr;
    const TrainOptions with{options.kernel, options.validation, resumed, &ranks_, &executor_};
    for (unsigned i = 0; i < arranged_.trainers; ++i) workers_.emplace_back(plan(), options.statistics);
    if (plan().ranks_bytes != 0) rank();
    executor_.for_each(workers_.size(), [&](std::size_t index, unsigned) {
      Worker& worker = workers_[index];
      require(worker.trainer.start(plan(), data, {worker.workspace, worker.model, worker.statistics}, with));
    });
  }

  Fit run() {
    const bool independent = has_independent_trees(plan().parameters);
    if (independent) {
      train_apart();
    } else {
      train_through(workers_[0].trainer, 0, true);
    }
    const Trainer& first = busy_trainer();
    const std::uint32_t count = independent ? plan().parameters.n_estimators : first.trees_kept();
    Fit result;
    result.kernel = first.kernel();
    result.workspace_bytes = arranged_.workspace_bytes();
    result.model = model_of(first, count);
    return result;
  }

  [[nodiscard]] OutOfBag out_of_bag(const Model& model) const {
    return score_out_of_bag(model, data_, busy_trainer(), arranged_.out_of_bag_bytes);
  }

 private:
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Other threads may have taken all the trees before a trainer's own began.
  [[nodiscard]] const Trainer& busy_trainer() const {
    return std::ranges::find_if(workers_, [](const Worker& each) { return each.trainer.model().is_open(); })->trainer;
  }

  /// The resumed trees, and the first `count` of the new ones.
  ModelBytes model_of(const Trainer& trainer, std::uint32_t count) {
    if (options_.resume != nullptr && !is_of_same_form(options_.resume->header(), trainer.model().header())) {
      require(Code::cannot_continue);
    }
    const ModelBytes window = options_.front_end != nullptr ? section_of(*options_.front_end) : ModelBytes();
    return trees_.assemble(trainer.model(), {window.data(), window.size()}, options_.resume, count, options_.statistics,
                           [this](ModelWriter& writer) { find_outliers(writer); });
  }

  void rank() {
    require(ranks_.start(plan(), data_, ranks_memory_));
    // Ranking borrows the workspace, in as many pieces as it holds.
    const auto each = static_cast<std::size_t>(Ranks::scratch_bytes(plan()));
    std::vector<Bytes> scratch;
    for (const Worker& worker : workers_) {
      const Bytes whole = worker.workspace;
      for (std::size_t at = 0; at + each <= whole.size; at += each)
        scratch.push_back({static_cast<char*>(whole.data) + at, each});
    }
    const auto rank_column = [&](std::size_t feature, unsigned thread) {
      require(ranks_.rank_column(static_cast<std::uint32_t>(feature), scratch[thread]));
      if (thread == 0) report();
    };
    executor_.for_each(data_.features.columns, rank_column, static_cast<unsigned>(scratch.size()));
    executor_.for_each(ranks_.n_blocks(),
                       [&](std::size_t block, unsigned) { ranks_.arrange_block(static_cast<std::uint32_t>(block)); });
  }

  /// Otherwise each trainer would check them all, which on a wide table takes longer than small trees do.
  void check_features() {
    executor_.for_each(data_.features.columns, [&](std::size_t feature, unsigned thread) {
      require(detail::check_feature(data_, static_cast<std::uint32_t>(feature)));
      if (thread == 0) report();
    });
    for (Worker& worker : workers_) require(worker.trainer.skip_feature_checks());
  }

  void train_apart() {
    const Parameters& p = plan().parameters;
    if (plan().ranks_bytes == 0) check_features();
    executor_.for_each(p.n_estimators, [&](std::size_t item, unsigned thread) {
      const auto index = static_cast<std::uint32_t>(item);
      require(workers_[thread].trainer.schedule(p.first_tree + index, 1));
      train_through(workers_[thread].trainer, index, thread == 0);
    });
  }

  /// The trainers' memory is given up for this.
  void find_outliers(ModelWriter& writer) {
    const double contamination = arranged_.plan.parameters.contamination;
    if (contamination == plan().parameters.contamination) return;
    workers_.clear();
    set_outlier_threshold(writer, data_, contamination, executor_, [this] { report(); });
  }

  void end_stage(Trainer& trainer) {
    sharing_.add_stage(Clock::now() - stage_start_);
    if (options_.after_stage && options_.after_stage(model_of(trainer, trainer.trees_done()))) require(trainer.stop());
    stage_start_ = Clock::now();
    executor_.resting = !sharing_.shares();
  }

  /// Steps a trainer to its end. Its trees are collected from `index` on.
  void train_through(Trainer& trainer, std::uint32_t index, bool reports) {
    Status status = Code::running;
    for (std::uint32_t steps = 1, seen = trainer.trees_done(); status.running() && !executor_.has_failed(); ++steps) {
      status = trainer.step();
      const bool has_tree = trainer.trees_done() != seen;
      if (has_tree) {
        forecast_.add_tree((*trainer.model().trees()).block().size + trainer.statistics().size);
        trees_.take(trainer, index++);
        ++seen;
        ++done_;
        if (traits_of(plan().parameters.kind).has_stages && seen % plan().extent.trees_per_stage == 0)
          end_stage(trainer);
      }
      if (reports && (has_tree || steps % 64 == 0)) report();
    }
    require(status);
  }

  void report() {
    if (!options_.progress || Clock::now() < next_report_) return;
    next_report_ = Clock::now() + std::chrono::milliseconds(50);
    const std::uint64_t total = std::uint64_t{plan().parameters.n_estimators} * plan().extent.trees_per_stage;
    options_.progress(done_, static_cast<std::uint32_t>(std::min<std::uint64_t>(total, UINT32_MAX)));
  }

  const Dataset& data_;
  const FitOptions& options_;
  const Arrangement arranged_;
  const Plan plan_;
  SizeForecast forecast_;
  Memory ranks_memory_;
  Ranks ranks_;
  std::vector<Worker> workers_;
  TreeCollection trees_;
  Executor executor_;
  std::atomic<std::uint32_t> done_ = 0;
  Clock::time_point next_report_;
  SharingTrial sharing_;
  Clock::time_point stage_start_ = Clock::now();
};

}  // namespace

Fit fit(const Dataset& data, const Parameters& parameters, const FitOptions& options) {
  const bool bagged = traits_of(parameters.kind).is_forest && traits_of(parameters.kind).takes_target;
  if (options.oob_score && !(bagged && parameters.bootstrap))
    throw Error("an out-of-bag score needs a forest with bootstrap");
  if (options.oob_score && options.resume != nullptr) {
    throw Error("a continued forest has no out-of-bag score, since the rows that its old trees drew are not known");
  }
  refuse_negative_counts(data, options.validation, parameters);
  const Clock::time_point start = Clock::now();
  Training training(data, parameters, options);
  Fit result = training.run();
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (options.oob_score) result.out_of_bag = training.out_of_bag(open_model(result.model));
  return result;
}

}  // namespace sapwood
