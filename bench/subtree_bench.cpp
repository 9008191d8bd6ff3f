// Split throughput over whole subtrees, which is how tiles work: a full tree is grown from a node of each size.
#include "registration.hpp"
#include "workload.hpp"

namespace sapwood::bench {
namespace {

struct Subtree {
  Kind kind;
  Objective objective;
  Variant variant = Variant::plain;
  Cap cap = Cap::none;
  Kernel kernel = best_kernel();
};

/// Each tree has draws of its own, so that the CPU cannot learn its branches. Ranking is not timed.
void grow_subtrees(benchmark::State& state, Subtree subtree) {
  const Workload work(static_cast<std::uint32_t>(state.range(0)), subtree.objective.classes, subtree.variant);
  Parameters parameters = subtree.objective.parameters(subtree.kind);
  parameters.n_estimators = 1;
  Training training(work, parameters, within(subtree.cap, work));
  Trainer& trainer = training.trainer;
  if (!training.run(subtree.kernel).ok()) return state.SkipWithError("training failed");
  double splits = 0;
  for (std::uint32_t number = 1; state.KeepRunning(); ++number) {
    if (!trainer.take_trees().ok() || !trainer.schedule(number, 1).ok() || !trainer.run().ok()) {
      return state.SkipWithError("training failed");
    }
    splits += (*trainer.model().trees()).n_splits();
  }
  state.counters["splits"] = {splits, benchmark::Counter::kIsRate};
  // Which searches the plan chose.
  const std::uint32_t tile_rows = training.planned.extent.tile_rows;
  state.SetLabel(std::string(training.planned.ranks_bytes != 0 ? "ranked" : "in place") +
                 (tile_rows != 0 ? ", tiles of " + std::to_string(tile_rows) : ""));
}

void add_subtree(const Subtree& subtree, const char* variant, const char* cap) {
  add({"subtree", traits_of(subtree.kind).name, subtree.objective.name, variant, cap, name_of(subtree.kernel)},
      grow_subtrees, subtree)
      ->ArgName("rows")
      ->RangeMultiplier(16)
      ->Range(16, 65536)
      ->Unit(benchmark::kMicrosecond);
}

/// Each differs in one way from the plain table, with no cap, on the best kernel.
void add_subtrees(Kind kind) {
  for (const Objective& objective : objectives) add_subtree({kind, objective}, "plain", "uncapped");
  for (const Objective& objective : {eight_classes, squared_error}) {
    for (const auto& [variant, name] : variants) {
      if (variant != Variant::plain) add_subtree({kind, objective, variant}, name, "uncapped");
    }
    for (const auto& [cap, name] : caps) {
      if (cap != Cap::none) add_subtree({kind, objective, Variant::plain, cap}, "plain", name);
    }
    for (const Kernel kernel : available_kernels()) {
      if (kernel != best_kernel())
        add_subtree({kind, objective, Variant::plain, Cap::none, kernel}, "plain", "uncapped");
    }
  }
}

const bool subtrees_registered = [] {
  for (const Kind kind : {Kind::forest, Kind::extra_trees}) add_subtrees(kind);
  return true;
}();

}  // namespace
}  // namespace sapwood::bench
