// What all parts of one search share.
#pragma once

#include <atomic>

#include "host/budget/budget.hpp"
#include "host/budget/meter.hpp"

namespace sapwood::budget {

/// Unwinds a job once the search has failed or has been cancelled.
struct Stopped {};

struct Problem {
  const Dataset& data;
  const Description& description;
  const SearchOptions& options;
  Meter meter;
  std::atomic<bool> stopping = false;

  [[nodiscard]] Task task() const { return data.n_classes != 0 ? Task::classify : Task::regress; }
  [[nodiscard]] bool is_fixed(const char* setting) const { return options.settings.contains(setting); }

  void check_running() const {
    if (stopping) throw Stopped();
  }
};

}  // namespace sapwood::budget
