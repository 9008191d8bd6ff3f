#include "host/fit/arrangement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/core/memory.hpp"
#include "host/fit/out_of_bag.hpp"
#include "host/settings/settings.hpp"

namespace sapwood {
namespace {

/// What Linux usually sets aside for a thread's stack.
constexpr std::size_t thread_stack_bytes = std::size_t{8} << 20;

Shape planned_shape(const Dataset& data, const Parameters& parameters, const FitOptions& options) {
  Shape shape = shape_of(data);
  if (parameters.task == Task::none) shape.outputs = 1;
  if (options.validation != nullptr) {
    shape.validation_rows = options.validation->features.rows;
    shape.weighted = shape.weighted || options.validation->weights.data != nullptr;
  }
  return shape;
}

/// A trainer with ranks is taken to be worth this many without.
constexpr unsigned ranks_speedup = 2;

/// As many trainers as can each keep the method of `alone`, in an equal share of what the ranks leave of `cap`. A
/// smaller tile costs a trainer far less than another trainer brings.
Arrangement most_trainers(const Plan& alone, std::size_t cap, unsigned threads) {
  for (unsigned trainers = threads; trainers > 1 && alone.ranks_bytes < cap; --trainers) {
    Resources share = alone.resources;
    share.max_workspace_bytes = alone.ranks_bytes + (cap - alone.ranks_bytes) / trainers;
    const Arrangement arranged{plan(alone.shape, alone.parameters, share), trainers, trainers};
    const bool same_method = arranged.plan.parts.fast.splitter == alone.parts.fast.splitter &&
                             arranged.plan.parts.fast.builder == alone.parts.fast.builder;
    if (same_method && arranged.workspace_bytes() <= cap) return arranged;
  }
  return {alone};
}

/// The fastest arrangement within `cap`, or else the least there is.
Arrangement fastest_within(std::size_t cap, const Shape& shape, const Parameters& parameters, unsigned wanted_threads,
                           Strategy strategy) {
  const bool independent = has_independent_trees(parameters);
  const unsigned threads = std::min(wanted_threads, independent ? parameters.n_estimators : shape.features);
  if (!independent && threads > 1) {
    const Arrangement shared{plan(shape, parameters, {cap, threads, true, strategy}), threads};
    if (shared.plan.ranks_bytes != 0 && shared.workspace_bytes() <= cap) return shared;
  }
  const Plan alone = plan(shape, parameters, {cap, 1, true, strategy});
  if (!alone.status.ok()) throw Error(explain(alone));
  if (!independent) return {alone};
  const Arrangement first = most_trainers(alone, cap, threads);
  if (alone.ranks_bytes == 0 || first.trainers * ranks_speedup >= threads) return first;
  // The ranks leave most threads idle, so the memory may be better spent on those.
  const Arrangement spread{plan(shape, parameters, {cap / threads, 1, true, strategy}), threads, threads};
  const bool is_fast = spread.plan.parts.shrink != nullptr;
  return is_fast && spread.workspace_bytes() <= cap ? spread : first;
}

/// Each trainer's room for the largest possible tree counts here, although few of its pages get used. As much again
/// as the workspace is left for the model.
bool fits_address_space(const Arrangement& arranged) {
  const std::size_t tree_bytes = arranged.plan.max_tree_bytes + arranged.plan.max_tree_statistics_bytes;
  return can_allocate(2 * arranged.workspace_bytes() + arranged.trainers * tree_bytes +
                      (arranged.threads - 1) * thread_stack_bytes);
}

}  // namespace

bool has_independent_trees(const Parameters& parameters) {
  return parameters.n_estimators > 1 && traits_of(parameters.kind).is_forest;
}

Arrangement arrange(const Dataset& data, const Parameters& parameters, const FitOptions& options) {
  const Shape shape = planned_shape(data, parameters, options);
  const unsigned threads = threads_or_cores(options.threads);
  const std::size_t scoring = options.oob_score ? least_out_of_bag_bytes(shape, parameters) : 0;
  const auto within = [&](std::size_t cap) {
    return fastest_within(cap, shape, parameters, threads, options.strategy);
  };

  // Unless the user sets the cap, half of the spare memory is left for the model.
  const std::size_t limit = memory_limit();
  const std::size_t spare = limit - std::min(limit, memory_held());
  const std::size_t cap = options.memory != 0 ? std::min(options.memory, spare) : spare / 2 / options.concurrent_fits;
  Arrangement arranged = within(cap - std::min(cap, scoring));
  const std::size_t needed = arranged.workspace_bytes() + scoring;
  if (options.memory != 0 && needed > options.memory) {
    throw Error(fmt::format("{}: it takes {} bytes", describe(Code::workspace_too_small), needed));
  }
  if (needed > limit) {
    throw Error(fmt::format("not enough memory: the least workspace takes {} bytes, and there are {}", needed, limit));
  }
  while (!fits_address_space(arranged)) {
    const Arrangement smaller = within(arranged.workspace_bytes() - 1);
    if (smaller.workspace_bytes() >= arranged.workspace_bytes()) break;
    arranged = smaller;
  }
  arranged.out_of_bag_bytes = std::max(scoring, cap - std::min(cap, arranged.workspace_bytes()));
  return arranged;
}

}  // namespace sapwood
