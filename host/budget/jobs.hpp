// Runs the search's jobs on threads, while the calling thread reports progress and can cancel them.
#pragma once

#include <functional>

#include "host/budget/problem.hpp"

namespace sapwood::budget {

class Jobs {
 public:
  /// Takes its number, and the threads that it may use.
  using Job = std::function<void(std::size_t number, unsigned threads)>;

  explicit Jobs(Problem& problem) : problem_(problem) {}

  /// Runs `count` jobs, which take the whole search up to `done`, from 0 to 1. Throws what a job throws.
  void run(std::size_t count, double done, const Job& job);

 private:
  void report(double done) const;

  Problem& problem_;
  double done_ = 0;
};

}  // namespace sapwood::budget
