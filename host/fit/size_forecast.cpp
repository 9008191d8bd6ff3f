#include "host/fit/size_forecast.hpp"

#include <fmt/format.h>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

constexpr double gibibyte = 1 << 30;
constexpr double most_model_bytes = 4 * gibibyte;
/// A forest's trees differ only by chance, so the mean size of this many is well within a factor of 2 of that of all.
constexpr std::uint64_t trees_to_judge_by = 100;

[[noreturn]] void refuse_size(std::uint64_t trees, const char* how_much, double bytes) {
  throw Error(fmt::format("{} trees would take {} {:.1f} GiB, and a model holds at most 4 GiB; lower n_estimators",
                          trees, how_much, bytes / gibibyte));
}

}  // namespace

SizeForecast::SizeForecast(const Plan& plan, bool with_statistics)
    : planned_trees_(std::uint64_t{plan.parameters.n_estimators} * plan.extent.trees_per_stage),
      trees_are_alike_(traits_of(plan.parameters.kind).is_forest) {
  const bool may_stop_early = plan.parameters.n_iter_no_change != 0;
  const std::uint64_t leaf_bytes = sizeof(format::TreeHeader) + (with_statistics ? statistics_bytes(1) : 0);
  const auto least = static_cast<double>(planned_trees_ * leaf_bytes);
  if (!may_stop_early && least > most_model_bytes) refuse_size(planned_trees_, "at least", least);
}

void SizeForecast::add_tree(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  bytes_ += bytes;
  if (++trees_ < trees_to_judge_by || !trees_are_alike_) return;
  const double expected =
      static_cast<double>(bytes_) / static_cast<double>(trees_) * static_cast<double>(planned_trees_);
  if (expected > 2 * most_model_bytes) refuse_size(planned_trees_, "about", expected);
}

}  // namespace sapwood
