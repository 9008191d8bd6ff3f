// Refuses a model that will outgrow the format, long before its last tree is trained.
#pragma once

#include <mutex>

#include "sapwood/plan.hpp"

namespace sapwood {

class SizeForecast {
 public:
  /// Throws Error if the planned trees are too many even as single leaves.
  SizeForecast(const Plan& plan, bool with_statistics);

  /// Takes in a finished tree. Throws Error once a forest's trees so far show that all cannot fit. Any thread may call.
  void add_tree(std::size_t bytes);

 private:
  std::uint64_t planned_trees_;
  bool trees_are_alike_;
  std::mutex mutex_;
  std::uint64_t trees_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace sapwood
