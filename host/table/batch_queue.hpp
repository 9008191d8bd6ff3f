// Hands batches, in order, to a second thread, which reads their cells while the first cuts up the next.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "host/table/batch.hpp"

namespace sapwood::tables {

class BatchQueue {
 public:
  /// With no `capacity`, or if the system allows no thread, push() calls `take` itself.
  BatchQueue(std::function<void(const Batch&)> take, std::size_t capacity);
  BatchQueue(const BatchQueue&) = delete;
  BatchQueue& operator=(const BatchQueue&) = delete;
  ~BatchQueue() { stop(); }

  /// Leaves a used batch in the place of `batch`. Throws what `take` threw for an earlier one.
  void push(Batch& batch);
  /// Waits until all are taken, and throws what `take` threw.
  void finish();

 private:
  void work();
  void stop();

  std::function<void(const Batch&)> take_;
  std::vector<Batch> slots_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t pushed_ = 0;
  std::size_t taken_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread worker_;
};

}  // namespace sapwood::tables
