// The pool's threads spin for a moment before they sleep, and the caller does any job that its thread has not begun.
// So a machine with fewer free cores than threads is no slower than with one thread.
#include "host/core/thread_pool.hpp"

#include <uv.h>

#include <chrono>
#include <system_error>

#include "host/fit/fit.hpp"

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

ThreadPool::ThreadPool(unsigned threads) : seats_(threads - 1) {
  try {
    for (std::uint32_t i = 0; i < seats_.size(); ++i) threads_.emplace_back(serve, std::ref(seats_[i]), i + 1);
  } catch (const std::system_error&) {
    // The system allows no more threads, so the jobs of the remaining seats fall to the caller.
  }
}

ThreadPool::~ThreadPool() {
  for (Seat& seat : seats_) {
    seat.state = stopping;
    seat.state.notify_all();
  }
}

void ThreadPool::take(Seat& seat, std::uint32_t thread) {
  int expected = offered;
  if (!seat.state.compare_exchange_strong(expected, taken, std::memory_order_acquire)) return;
  seat.job(seat.context, thread);
  seat.state = idle;
  seat.state.notify_all();
}

void ThreadPool::serve(Seat& seat, std::uint32_t thread) {
  for (int state = idle; state != stopping; state = seat.state.load(std::memory_order_acquire)) {
    if (state == offered) {
      take(seat, thread);
    } else {
      wait_while(seat.state, state);
    }
  }
}

void ThreadPool::run(Job job, const void* context) {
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

}  // namespace sapwood
