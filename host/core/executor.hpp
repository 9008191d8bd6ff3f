// Runs work on threads: long jobs, and jobs too short to sleep between, such as a node's search of a few microseconds.
#pragma once

#include <atomic>
#include <climits>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "sapwood/workers.hpp"

namespace sapwood {

/// The cores that this process may run on, or its container's quota of them.
unsigned available_cores();
/// What an option that says how many threads to use means: 0 is one for each core.
inline unsigned threads_or_cores(unsigned threads) { return threads != 0 ? threads : available_cores(); }

class Executor final : public Workers {
 public:
  using ItemJob = std::function<void(std::size_t item, unsigned thread)>;

  /// The caller is one of the `threads`, with the number 0.
  explicit Executor(unsigned threads);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  void run(Job job, const void* context) override;

  /// Calls `job` for each item, starting them in order, on the first `most_threads` threads. Once one throws, no more
  /// start. The lowest item's exception is then thrown here, so that an error does not depend on the threads.
  void for_each(std::size_t items, const ItemJob& job, unsigned most_threads = UINT_MAX);
  /// The same, but the caller leaves the items to the other threads, and calls `watch` every 50 ms. That may throw.
  void for_each_watched(std::size_t items, const ItemJob& job, const std::function<void()>& watch);
  /// Whether the loop in progress has failed, so that a long job can give up.
  [[nodiscard]] bool has_failed() const { return failed_; }

 private:
  enum State : int { idle, offered, taken, stopping };

  /// Where one thread is offered its job.
  struct alignas(64) Seat {
    std::atomic<int> state{idle};
    Job job = nullptr;
    const void* context = nullptr;
  };
  class Loop;

  static void take(Seat& seat, std::uint32_t thread);
  static void serve(Seat& seat, std::uint32_t thread);

  std::deque<Seat> seats_;
  std::vector<std::thread> threads_;
  std::atomic<bool> failed_ = false;
};

}  // namespace sapwood
