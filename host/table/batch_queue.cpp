#include "host/table/batch_queue.hpp"

#include <system_error>

namespace sapwood::tables {

BatchQueue::BatchQueue(std::function<void(const Batch&)> take, std::size_t capacity)
    : take_(std::move(take)), slots_(capacity) {
  try {
    if (capacity != 0) worker_ = std::thread(&BatchQueue::work, this);
  } catch (const std::system_error&) {
    slots_.clear();
  }
}

// Waking a thread takes about as long as a batch does, so each side wakes the other for half the queue at a time.
void BatchQueue::push(Batch& batch) {
  if (slots_.empty()) return take_(batch);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || pushed_ - taken_ < slots_.size(); });
  if (failure_) std::rethrow_exception(failure_);
  std::swap(slots_[pushed_++ % slots_.size()], batch);
  if (2 * (pushed_ - taken_) >= slots_.size()) changed_.notify_one();
}

void BatchQueue::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return stopping_ || taken_ < pushed_; });
    if (taken_ == pushed_) return;
    lock.unlock();
    try {
      take_(slots_[taken_ % slots_.size()]);
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
      return changed_.notify_one();
    }
    lock.lock();
    if (2 * (pushed_ - ++taken_) <= slots_.size()) changed_.notify_one();
  }
}

void BatchQueue::stop() {
  if (!worker_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

void BatchQueue::finish() {
  stop();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace sapwood::tables
