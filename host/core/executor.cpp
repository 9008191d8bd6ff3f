// The threads spin for a moment before they sleep, and the caller does any job that its thread has not begun.
// So a machine with fewer free cores than threads is no slower than with one thread.
#include "host/core/executor.hpp"

#include <uv.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>

namespace sapwood {
namespace {

void wait_while(const std::atomic<int>& state, int value) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  for (unsigned spins = 1; state.load(std::memory_order_acquire) == value; ++spins) {
    if (spins % 1024 == 0 && std::chrono::steady_clock::now() > give_up) state.wait(value, std::memory_order_acquire);
  }
}

}  // namespace

unsigned available_cores() { return uv_available_parallelism(); }

Executor::Executor(unsigned threads) : seats_(threads - 1) {
  try {
    for (std::uint32_t i = 0; i < seats_.size(); ++i) threads_.emplace_back(serve, std::ref(seats_[i]), i + 1);
  } catch (const std::system_error&) {
    // The system allows no more threads, so the jobs of the remaining seats fall to the caller.
  }
}

Executor::~Executor() {
  for (Seat& seat : seats_) {
    seat.state = stopping;
    seat.state.notify_all();
  }
  for (std::thread& thread : threads_) thread.join();
}

void Executor::take(Seat& seat, std::uint32_t thread) {
  int expected = offered;
  if (!seat.state.compare_exchange_strong(expected, taken, std::memory_order_acquire)) return;
  seat.job(seat.context, thread);
  seat.state = idle;
  seat.state.notify_all();
}

void Executor::serve(Seat& seat, std::uint32_t thread) {
  for (int state = idle; state != stopping; state = seat.state.load(std::memory_order_acquire)) {
    if (state == offered) {
      take(seat, thread);
    } else {
      wait_while(seat.state, state);
    }
  }
}

void Executor::run(Job job, const void* context) {
  for (Seat& seat : seats_) {
    seat.job = job;
    seat.context = context;
    seat.state = offered;
    seat.state.notify_all();
  }
  job(context, 0);
  for (std::uint32_t i = 0; i < seats_.size(); ++i) take(seats_[i], i + 1);
  for (const Seat& seat : seats_) wait_while(seat.state, taken);
}

/// What the threads of one for_each() share.
class Executor::Loop {
 public:
  Loop(Executor& executor, std::size_t items, const ItemJob& job) : executor_(executor), items_(items), job_(job) {}

  /// Calls `role(thread)` on each thread, and then throws what was caught.
  template <class Role>
  void run(const Role& role) {
    executor_.failed_ = false;
    executor_.run([](const void* call, std::uint32_t thread) { (*static_cast<const Role*>(call))(thread); }, &role);
    if (error_) std::rethrow_exception(error_);
  }

  void work(unsigned thread) {
    for (std::size_t item = 0; !executor_.failed_ && (item = next_++) < items_;) {
      attempt(item + 1, [&] { job_(item, thread); });
      const std::lock_guard lock(mutex_);
      if (++finished_ == items_) all_finished_.notify_one();
    }
  }

  void watch(const std::function<void()>& look) {
    const auto is_over = [&] {
      std::unique_lock lock(mutex_);
      return all_finished_.wait_for(lock, std::chrono::milliseconds(50), [&] { return finished_ == items_ || error_; });
    };
    while (!is_over()) attempt(0, look);
  }

 private:
  /// Keeps the exception of the lowest `rank`.
  template <class Call>
  void attempt(std::size_t rank, const Call& call) {
    try {
      call();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      executor_.failed_ = true;
      if (rank > error_rank_) return;
      error_ = std::current_exception();
      error_rank_ = rank;
    }
  }

  Executor& executor_;
  std::size_t items_;
  const ItemJob& job_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::condition_variable all_finished_;
  std::size_t finished_ = 0;
  std::exception_ptr error_;
  std::size_t error_rank_ = SIZE_MAX;
};

void Executor::for_each(std::size_t items, const ItemJob& job, unsigned most_threads) {
  Loop loop(*this, items, job);
  loop.run([&](unsigned thread) {
    if (thread < most_threads) loop.work(thread);
  });
}

void Executor::for_each_watched(std::size_t items, const ItemJob& job, const std::function<void()>& watch) {
  Loop loop(*this, items, job);
  loop.run([&](unsigned thread) { thread == 0 && !threads_.empty() ? loop.watch(watch) : loop.work(thread); });
}

}  // namespace sapwood
