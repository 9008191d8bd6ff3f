#include "host/budget/problem.hpp"

#include <algorithm>

#include "host/model/operating_point.hpp"
#include "host/model/outlier_limit.hpp"

namespace sapwood::budget {
namespace {

/// Unwinds a job that has no fault of its own.
struct Stopped {};

}  // namespace

ModelBytes Problem::shipped(ModelBytes model) const {
  if (!options.alarms) return model;
  // The threshold is found last, and changes the size little.
  if (open_model(model).operating_point() == nullptr) {
    if (guard) model = guard->add_to(open_model(model));
    model = with_operating_point(open_model(model), format::OperatingPoint{1, normal()});
  }
  return makes_isolation ? as_isolation(open_model(model)) : model;
}

void Problem::check_running() const {
  if (executor && executor->has_failed()) throw Stopped();
}

void Problem::run(std::size_t count, double goal, const Job& job) {
  if (count == 0) return;
  const unsigned threads = threads_or_cores(options.threads);
  // A cap on memory is for all of the trainer's workspaces together.
  const auto at_once = static_cast<unsigned>(std::min<std::size_t>(options.memory != 0 ? 1 : threads, count));
  std::atomic<std::size_t> finished = 0;
  const auto work = [&](std::size_t number, unsigned /*thread*/) {
    try {
      job(number, threads / at_once);
      ++finished;
    } catch (const Stopped&) {
      return;  // the executor throws the cause
    }
  };
  const auto report = [&](double fraction) {
    if (options.progress) options.progress(static_cast<std::uint32_t>(100 * fraction), 100);
  };
  goal = std::max(goal, done);
  executor.emplace(at_once + 1).for_each_watched(count, work, [&] {
    report(done + (goal - done) * static_cast<double>(finished) / static_cast<double>(count));
  });
  done = goal;
  report(done);
}

}  // namespace sapwood::budget
