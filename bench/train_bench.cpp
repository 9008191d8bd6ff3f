// Training, through the public interface: a node's search, its partition, the criterion's updates, and whole fits.
#include <chrono>

#include "host/fit/fit.hpp"
#include "registration.hpp"
#include "sapwood/criterion.hpp"
#include "workload.hpp"

namespace sapwood::bench {
namespace {

// A best-first tree takes a step to draw its rows, one to search its root, and one to partition it.
enum class RootStep : std::uint8_t { search = 1, partition };

/// Grows the same small tree again and again, and times one of its steps. The node stays in the cache.
void time_root(benchmark::State& state, RootStep timed, Objective objective, Kernel kernel, Resources resources) {
  const Workload work(static_cast<std::uint32_t>(state.range(0)), objective.classes);
  Parameters parameters = objective.parameters(Kind::tree);
  // A tree's last partition skips what only further searches need.
  parameters.max_leaf_nodes = timed == RootStep::search ? 2 : 3;
  const int expected_steps = timed == RootStep::search ? 9 : 14;
  Training training(work, parameters, resources);
  Trainer& trainer = training.trainer;
  if (!training.run(kernel).ok()) return state.SkipWithError("training failed");
  while (state.KeepRunning()) {
    if (!trainer.take_trees().ok() || !trainer.schedule(0, 1).ok()) state.SkipWithError("training did not restart");
    int steps = 0;
    for (; steps < static_cast<int>(timed); ++steps) static_cast<void>(trainer.step());
    const auto start = std::chrono::steady_clock::now();
    Status status = trainer.step();
    state.SetIterationTime(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    for (++steps; status.running(); ++steps) status = trainer.step();
    if (!status.ok() || steps != expected_steps) state.SkipWithError("the tree did not take the expected steps");
  }
  if (timed == RootStep::search) state.counters["cuts"] = rate_of((work.rows - 1.0) * Workload::n_features);
  if (timed == RootStep::partition) state.counters["rows"] = rate_of(work.rows);
}

/// Moves a cut through a node, so many rows at a time, and scores it at each stop. With a stride of 0, finds the best
/// cut by the scan that training runs.
void update_criterion(benchmark::State& state, Objective objective, Kernel kernel) {
  const Workload work(4096, objective.classes);
  const std::vector<std::uint32_t> node = work.sorted_by(0);
  const auto stride = static_cast<std::uint32_t>(state.range(0));
  Block memory(criterion_bytes(shape_of(work.view()), objective.criterion));
  Criterion criterion;
  if (!criterion.start(work.view(), objective.criterion, memory, kernel).ok() ||
      !criterion.init(node.data(), work.rows).ok()) {
    return state.SkipWithError("the criterion did not start");
  }
  while (state.KeepRunning()) {
    criterion.reset();
    if (stride == 0) {
      benchmark::DoNotOptimize(criterion.move_to_best());
      continue;
    }
    for (std::uint32_t position = stride; position < work.rows; position += stride) {
      criterion.update(position);
      benchmark::DoNotOptimize(criterion.proxy_improvement());
    }
  }
  state.counters["rows"] = rate_of(work.rows - stride);
}

/// Ten trees or stages on one thread, ranking included.
void fit_model(benchmark::State& state, Kind kind, Objective objective, Kernel kernel) {
  const Workload work(static_cast<std::uint32_t>(state.range(0)), objective.classes);
  Parameters parameters = objective.parameters(kind);
  parameters.n_estimators = 10;
  FitOptions options;
  options.threads = 1;
  options.kernel = kernel;
  while (state.KeepRunning()) benchmark::DoNotOptimize(fit(work.view(), parameters, options));
}

constexpr std::pair<Strategy, const char*> forced_strategies[] = {
    {Strategy::count, "count"}, {Strategy::presorted, "presorted"}, {Strategy::sort, "sort"}};
constexpr std::pair<Kind, const char*> fitted_kinds[] = {
    {Kind::forest, "forest"}, {Kind::extra_trees, "extra-trees"}, {Kind::boost, "boost"}, {Kind::adaboost, "adaboost"}};

void add_root(RootStep step, Objective objective, Kernel kernel, Resources resources, const char* strategy_name) {
  add({step == RootStep::search ? "search" : "partition", objective.name, name_of(kernel), strategy_name}, time_root,
      step, objective, kernel, resources)
      ->ArgName("rows")
      ->RangeMultiplier(16)
      ->Range(16, 4096)
      ->UseManualTime();
}

void add_searches(Objective objective) {
  for (const Kernel kernel : available_kernels()) {
    add_root(RootStep::search, objective, kernel, {}, "automatic");
    add({"update", objective.name, name_of(kernel)}, update_criterion, objective, kernel)
        ->ArgName("stride")
        ->Arg(1)
        ->Arg(256);
    add({"presorted_scan", objective.name, name_of(kernel)}, update_criterion, objective, kernel)->Arg(0);
  }
  for (const auto& [strategy, name] : forced_strategies) {
    add_root(RootStep::search, objective, best_kernel(), {.strategy = strategy}, name);
  }
  add_root(RootStep::search, objective, best_kernel(), {.max_workspace_bytes = 0}, "in_place");
}

void add_partitions_and_fits(Objective objective) {
  for (const auto& [strategy, name] : forced_strategies) {
    add_root(RootStep::partition, objective, best_kernel(), {.strategy = strategy}, name);
  }
  for (const auto& [kind, name] : fitted_kinds) {
    for (const Kernel kernel : available_kernels()) {
      add({"fit", name, objective.name, name_of(kernel)}, fit_model, kind, objective, kernel)
          ->ArgName("rows")
          ->Arg(10'000)
          ->Unit(benchmark::kMillisecond);
    }
  }
}

const bool registered = [] {
  for (const Objective& objective : objectives) add_searches(objective);
  for (const Objective& objective : {two_classes, squared_error}) add_partitions_and_fits(objective);
  return true;
}();

}  // namespace
}  // namespace sapwood::bench
