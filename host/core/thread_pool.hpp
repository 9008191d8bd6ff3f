// Threads that take jobs too short to sleep between: a node's search can last a few microseconds.
#pragma once

#include <atomic>
#include <deque>
#include <thread>
#include <vector>

#include "sapwood/workers.hpp"

namespace sapwood {

class ThreadPool final : public Workers {
 public:
  /// The caller of run() is one of the `threads`.
  explicit ThreadPool(unsigned threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  void run(Job job, const void* context) override;

  /// Calls `job(thread number)` for each thread; number 0 runs on the caller's. It must not throw.
  template <class Callable>
  void run(const Callable& job) {
    run([](const void* call, std::uint32_t thread) { (*static_cast<const Callable*>(call))(thread); }, &job);
  }

 private:
  enum State : int { idle, offered, taken, stopping };

  struct alignas(64) Seat {
    std::atomic<int> state{idle};
    Job job = nullptr;
    const void* context = nullptr;
  };

  static void take(Seat& seat, std::uint32_t thread);
  static void serve(Seat& seat, std::uint32_t thread);

  std::deque<Seat> seats_;
  std::vector<std::jthread> threads_;
};

}  // namespace sapwood
