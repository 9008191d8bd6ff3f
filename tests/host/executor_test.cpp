#include "host/core/executor.hpp"

#include <algorithm>

#include "support/refusal.hpp"

namespace sapwood {
namespace {

TEST_CASE("an executor runs each item once, on no more threads than asked") {
  Executor executor(4);
  std::vector<unsigned> runs(1000);
  std::vector<unsigned> threads(runs.size());
  const auto job = [&](std::size_t item, unsigned thread) {
    ++runs[item];
    threads[item] = thread;
  };
  executor.for_each(runs.size(), job, 2);
  CHECK(std::ranges::count(runs, 1) == 1000);
  CHECK(std::ranges::max(threads) < 2);
  executor.for_each_watched(runs.size(), job, [] {});
  CHECK(std::ranges::count(runs, 2) == 1000);
}

TEST_CASE("an executor throws the lowest item's error, even if that comes last") {
  Executor executor(2);
  const auto job = [&](std::size_t item, unsigned /*thread*/) {
    while (item == 0 && !executor.has_failed()) std::this_thread::yield();
    throw Error("item " + std::to_string(item));
  };
  testing::check_refused([&] { executor.for_each(5, job); }, "item 0");
  bool ran = false;
  executor.for_each(1, [&](std::size_t, unsigned) { ran = true; });
  CHECK(ran);
}

TEST_CASE("the watcher cancels a job that is under way, from the calling thread") {
  Executor executor(2);
  std::thread::id watcher;
  const auto job = [&](std::size_t, unsigned) {
    while (!executor.has_failed()) std::this_thread::yield();
  };
  const auto cancel = [&] {
    watcher = std::this_thread::get_id();
    throw Error("cancelled");
  };
  testing::check_refused([&] { executor.for_each_watched(3, job, cancel); }, "cancelled");
  CHECK((watcher == std::this_thread::get_id()));
}

}  // namespace
}  // namespace sapwood
