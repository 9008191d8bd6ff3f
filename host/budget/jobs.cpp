#include "host/budget/jobs.hpp"

#include <algorithm>
#include <future>

namespace sapwood::budget {

void Jobs::report(double done) const {
  if (problem_.options.progress) problem_.options.progress(static_cast<std::uint32_t>(100 * done), 100);
}

void Jobs::run(std::size_t count, double done, const Job& job) {
  const SearchOptions& options = problem_.options;
  const unsigned threads = options.threads != 0 ? options.threads : available_cores();
  // A cap on memory is for all of the trainer's workspaces together.
  const auto workers = static_cast<unsigned>(std::min<std::size_t>(options.memory != 0 ? 1 : threads, count));
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  const auto work = [&] {
    try {
      for (std::size_t number = 0; !problem_.stopping && (number = next++) < count; ++finished) {
        job(number, threads / workers);
      }
    } catch (const Stopped&) {
      return;  // whoever stopped the search throws the cause
    } catch (...) {
      problem_.stopping = true;
      throw;
    }
  };
  done = std::max(done, done_);
  std::vector<std::future<void>> futures;
  try {
    for (unsigned i = 0; i < workers; ++i) futures.push_back(std::async(std::launch::async, work));
    for (std::future<void>& future : futures) {
      while (future.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        report(done_ + (done - done_) * static_cast<double>(finished) / static_cast<double>(count));
      }
      future.get();
    }
  } catch (...) {
    problem_.stopping = true;  // the futures' destructors wait for the jobs
    throw;
  }
  report(done_ = done);
}

}  // namespace sapwood::budget
